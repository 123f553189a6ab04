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

/// UTF-8 text with no BOM and with LF line ends, whatever it had.
Source make_source(std::string name, std::string_view bytes);

/// The same from a file. Throws InputError if that is not text, or is too large to be a source.
Source read_source(const std::string& path);

/// An error whose message is complete: `file:line:column: error: cause`, the line, a caret under
/// the span, and the hint if there is one.
class SourceError : public InputError {
 public:
  SourceError(const Source& source, Span span, std::string_view cause, std::string_view hint = {});
};

}  // namespace strop
