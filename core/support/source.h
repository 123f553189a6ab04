#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/support/error.h"

namespace strop {

/// Text that a user typed, and the name to blame it on.
struct Source {
  std::string name;
  std::string text;
};

/// The bytes [begin, end) of a source's text.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

/// Reads a text file as UTF-8 with LF line ends, whatever its BOM and line ends were.
Source read_source(const std::string& path);

/// An error whose message is complete: `file:line:column: error: cause`, the line, a caret under
/// the span, and the hint if there is one.
class SourceError : public InputError {
 public:
  SourceError(const Source& source, Span span, std::string_view cause, std::string_view hint = {});
};

}  // namespace strop
