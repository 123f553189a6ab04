#pragma once

#include <cstdint>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace strop::dsl {

/// A place in the caller's code. Every function that can fail takes one last, by default its call.
class Where {
 public:
  /// For a caller in another language. The name of the file is not copied, and must last.
  explicit constexpr Where(const char* file, uint32_t line, uint32_t column)
      : file_(file), line_(line), column_(column) {}

  static constexpr Where current(std::source_location call = std::source_location::current()) {
    return Where(call.file_name(), call.line(), call.column());
  }

  constexpr const char* file_name() const { return file_; }
  constexpr uint32_t line() const { return line_; }
  constexpr uint32_t column() const { return column_; }

 private:
  const char* file_;
  uint32_t line_;
  uint32_t column_;
};

/// The one exception of this library. `what()` is `file:line:column: error: cause`.
class Error : public std::runtime_error {
 public:
  Error(std::string_view cause, Where where);

  /// The message without the place.
  std::string cause() const;
  Where where() const { return where_; }

 private:
  Where where_;
};

}  // namespace strop::dsl
