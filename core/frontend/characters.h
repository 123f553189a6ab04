#pragma once

#include <cstddef>
#include <string_view>

namespace strop::notation {

// Unlike <cctype>, these ignore the locale and accept any byte.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// The length of the name that `text` starts with, or 0.
constexpr size_t name_length(std::string_view text) {
  if (text.empty() || !is_letter(text.front())) return 0;
  size_t length = 1;
  while (length < text.size() && (is_letter(text[length]) || is_digit(text[length]))) ++length;
  return length;
}

}  // namespace strop::notation
