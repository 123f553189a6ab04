// Functions whose results are exact.

#include <array>

#include "core/codegen/llvm/math_functions.h"

namespace strop::math {
namespace {

/// Every instruction set with FMA has rounding instructions. Without them LLVM would call libm.
bool has_rounding_instructions(const Term& x) { return x.isa().fma; }

/// From here on, neighbouring floats are 1 apart or more.
double first_without_fraction(const Term& x) { return x.is_float32() ? 0x1p23 : 0x1p52; }

}  // namespace

Whole nearest_whole(const Term& x, double factor, int bias) {
  // A sum of this size has no room for a fraction, and its last bit is worth 1.
  const double offset = (1.5 * first_without_fraction(x)) + bias;
  const Term sum = multiply_add(x, factor, offset);
  return {sum - offset, to_bits(sum)};
}

Term rint(const Term& x) {
  if (has_rounding_instructions(x)) return intrinsic("rint", std::array{x});
  const double limit = first_without_fraction(x);
  const Term offset = select(fabs(x) < limit, x.constant(limit), 0);
  return copysign((fabs(x) + offset) - offset, x);
}

Term floor(const Term& x) {
  if (has_rounding_instructions(x)) return intrinsic("floor", std::array{x});
  const Term nearest = rint(x);
  return nearest - select(nearest > x, x.constant(1), 0);
}

Term ceil(const Term& x) {
  return has_rounding_instructions(x) ? intrinsic("ceil", std::array{x}) : -floor(-x);
}

Term trunc(const Term& x) {
  if (has_rounding_instructions(x)) return intrinsic("trunc", std::array{x});
  return copysign(floor(fabs(x)), x);
}

Term round(const Term& x) {
  if (has_rounding_instructions(x)) return intrinsic("round", std::array{x});
  // With a full half, the sum for the float just below 0.5 would be rounded up to 1.
  const double almost_half = 0.5 - (0.25 / first_without_fraction(x));
  return copysign(floor(fabs(x) + almost_half), x);
}

Term sign(const Term& x) {
  // The sum turns -0 into +0, and keeps a NaN.
  return select(fabs(x) > 0, copysign(1, x), x + 0);
}

Term tf32(const Term& x) {
  if (!x.is_float32()) return to_float64(tf32(to_float32(x)));
  const Term rounded = from_bits(((to_bits(x) + 0x1000) >> 13) << 13);
  return select(fabs(x) > 0, rounded, x);
}

}  // namespace strop::math
