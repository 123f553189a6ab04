#pragma once

#include <string>
#include <string_view>

namespace strop {

/// The columns that UTF-8 text takes, counting one for each code point.
size_t display_width(std::string_view text);

/// The longest start of the text that fits in `width` columns.
std::string_view fit_to_width(std::string_view text, size_t width);

/// The text with a space for each control character, so that it stays on its line.
std::string on_one_line(std::string text);

/// The text as one word of a shell command, in quotes if it needs them.
std::string shell_word(const std::string& text);

}  // namespace strop
