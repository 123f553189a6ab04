// Reading a short text from its front.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace strop {

constexpr std::string_view kSpaces = " \t\r\n";

inline void skip(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

inline std::string_view take(std::string_view& rest, size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

inline std::string_view trim(std::string_view text) {
  skip(text, kSpaces);
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// Empty unless the whole text is a number in the type's range.
template <typename Host>
std::optional<Host> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Host value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && stop == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace strop
