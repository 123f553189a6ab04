#include "core/support/text.h"

#include <fmt/core.h>

#include <cstdint>

namespace strop {

std::string digest(std::string_view bytes) {
  // 128-bit FNV-1a.
  constexpr __uint128_t kPrime = (__uint128_t{1} << 88U) | 0x13BU;
  __uint128_t hash = (__uint128_t{0x6C62272E07BB0142} << 64U) | 0x62B821756295C58DU;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * kPrime;
  return fmt::format("{:016x}{:016x}", static_cast<uint64_t>(hash >> 64U),
                     static_cast<uint64_t>(hash));
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += separator;
    text += items[i];
  }
  return text;
}

std::string quoted_list(const std::vector<std::string>& names) {
  std::string text = names.empty() ? "none" : "";
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
    text += fmt::format("`{}`", names[i]);
  }
  return text;
}

}  // namespace strop
