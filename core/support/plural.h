#pragma once

#include <fmt/core.h>

#include <concepts>
#include <string>
#include <string_view>

namespace strop {

/// `1 trial`, `2 trials`.
std::string format_count(std::integral auto count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace strop
