#include "ui/table.h"

#include <algorithm>
#include <utility>

#include "ui/terminal_text.h"

namespace strop {

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)), widths_(columns_.size()) {
  std::vector<std::string> titles(columns_.size());
  std::ranges::transform(columns_, titles.begin(), &Column::title);
  add_row(std::move(titles));
}

void Table::add_row(std::vector<std::string> cells) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    cells.at(i) = on_one_line(std::move(cells.at(i)));
    widths_[i] = std::max(widths_[i], display_width(cells[i]));
  }
  rows_.push_back(std::move(cells));
}

std::string Table::to_string() const {
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::string padding(widths_[i] - display_width(row[i]), ' ');
      line += columns_[i].align == Align::Left ? row[i] + padding : padding + row[i];
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace strop
