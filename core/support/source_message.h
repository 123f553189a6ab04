#pragma once

#include <string>
#include <string_view>

#include "core/support/source.h"

namespace strop {

/// `file:line:column: severity: cause`, the line, a caret under the span, and any hint.
std::string source_message(const Source& source, Span span, std::string_view severity,
                           std::string_view cause, std::string_view hint);

}  // namespace strop
