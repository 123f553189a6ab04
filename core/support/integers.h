#pragma once

#include <cstdint>

namespace strop {

/// Rounds toward minus infinity. Division by zero gives 0, as everywhere in Strop.
constexpr int64_t floor_div(int64_t a, int64_t b) {
  if (b == 0) return 0;
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// The remainder that matches floor_div: it has the sign of `b`, and is 0 if `b` is.
constexpr int64_t floor_mod(int64_t a, int64_t b) { return b == 0 ? 0 : a - (floor_div(a, b) * b); }

constexpr int64_t ceil_div(int64_t a, int64_t b) { return -floor_div(-a, b); }

constexpr int64_t round_up(int64_t value, int64_t multiple) {
  return ceil_div(value, multiple) * multiple;
}

}  // namespace strop
