// Logarithms and powers. A power magnifies the error of its logarithm up to a hundred times, so it
// works in float64. So do log10 and exp10, which makes them exact on powers of ten.

#include <bit>
#include <limits>
#include <numbers>

#include "core/codegen/llvm/math_functions.h"

namespace strop::math {
namespace {

using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::log2e;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// x = 2^exponent (1 + fraction), with the second factor between √½ and √2.
struct Parts {
  Term exponent;  ///< The logarithm itself, where that is infinite or NaN.
  Term fraction;  ///< Finite for every x.
};

Parts split(const Term& x) {
  constexpr auto kSqrtHalf = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
  const Term subnormal = x < 0x1p-126;
  const Term offset_bits = to_bits(select(subnormal, x * 0x1p23, x)) - kSqrtHalf;
  const Term exponent = from_integer(offset_bits >> 23) - select(subnormal, x.constant(23), 0);
  const Term edge = select(x < 0, kNan, select(x == 0, -kInfinity, x));
  return {select((x > 0) & (x < kInfinity), exponent, edge),
          from_bits((offset_bits & 0x7fffff) + kSqrtHalf) - 1};
}

/// log(1 + f), fitted within 2^-24.9 on [√½ - 1, √2 - 1].
Term log1p_near_zero(const Term& f) {
  const Term curvature =
      polynomial(f, {-0x1.fffffap-2, 0x1.5556f4p-2, -0x1.0004b4p-2, 0x1.98d2a8p-3, -0x1.5358e8p-3,
                     0x1.31825ep-3, -0x1.252096p-3, 0x1.6618dep-4});
  return multiply_add(curvature, f * f, f);
}

/// From float32 to float64.
Term wide_log2(const Term& x) {
  const Parts parts = split(x);
  const Term f = to_float64(parts.fraction);
  const Term s = f / (f + 2);
  // log2(1 + f) = 2 atanh(s) / ln 2, fitted within 2^-37.7 for |s| <= 0.1716.
  const Term slope =
      polynomial(s * s, {0x1.71547652bee11p1, 0x1.ec709d12a711ap-1, 0x1.27778008c1bb3p-1,
                         0x1.a58d78ccb357ep-2, 0x1.5ce98af245069p-2});
  return multiply_add(slope, s, to_float64(parts.exponent));
}

/// From float64 to float32.
Term narrow_exp2(const Term& x) {
  const Term clamped = at_most(at_least(x, -151), 129);
  const Whole n = nearest_whole(clamped, 1, /*bias=*/1023);
  // Fitted within 2^-28.9 on [-0.5, 0.5].
  const Term mantissa = polynomial(
      clamped - n.value, {1, 0x1.62e430af2bf51p-1, 0x1.ebfbdc3c74f9bp-3, 0x1.c6aee88816cep-5,
                          0x1.3b2d4ca5dde0cp-7, 0x1.5f3e562fc9159p-10, 0x1.41fc01355cb68p-13});
  return to_float32(mantissa * from_bits(n.bits << 52));
}

Term any_power(const Term& x, const Term& y) {
  const Term base = fabs(x);
  // Zero times infinity or NaN is NaN, but these powers are 1.
  const Term is_one = (base == 1) | (y == 0);
  const Term magnitude = select(is_one, 1, narrow_exp2(wide_log2(base) * to_float64(y)));

  const Term whole = rint(y);
  const Term is_odd = (whole == y) & (rint(y * 0.5) != whole * 0.5);
  const Term is_undefined = (whole != y) & (x < 0) & (x > -kInfinity);
  return select(is_undefined, kNan, select(is_odd, copysign(magnitude, x), magnitude));
}

}  // namespace

Term log(const Term& x) {
  const Parts parts = split(x);
  return multiply_add(parts.exponent, ln2, log1p_near_zero(parts.fraction));
}

Term log2(const Term& x) {
  const Parts parts = split(x);
  return multiply_add(log1p_near_zero(parts.fraction), log2e, parts.exponent);
}

Term log10(const Term& x) { return to_float32(wide_log2(x) * (ln2 / ln10)); }

Term log1p(const Term& x) {
  // What rounding took from the sum goes back in along the logarithm's slope.
  const Term sum = x + 1;
  const Term correction = (x - (sum - 1)) / sum;
  const Term is_finite = fabs(correction) < kInfinity;
  return copysign(log(sum) + select(is_finite, correction, 0), x);
}

Term exp10(const Term& x) { return narrow_exp2(to_float64(x) * (ln10 / ln2)); }

/// If the exponent is a constant 2 or 3, LLVM drops all but the product.
Term pow(const Term& x, const Term& y) {
  const Term square = x * x;
  return select(y == 2, square, select(y == 3, square * x, any_power(x, y)));
}

}  // namespace strop::math
