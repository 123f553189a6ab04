#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace strop {

/// Rows of text in aligned columns under a line of titles.
class Table {
 public:
  enum class Align : uint8_t { Left, Right };

  struct Column {
    std::string title;
    Align align = Align::Left;
  };

  explicit Table(std::vector<Column> columns);

  /// Takes a cell for each column.
  void add_row(std::vector<std::string> cells);

  /// No line ends in a space.
  std::string to_string() const;

 private:
  std::vector<Column> columns_;
  std::vector<size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace strop
