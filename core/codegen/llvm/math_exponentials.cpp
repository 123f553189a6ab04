// These all write e^x as 2^n e^r, with n whole and |r| <= ln 2 / 2.

#include <numbers>

#include "core/codegen/llvm/math_functions.h"

namespace strop::math {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;

constexpr int kExponentBias = 127;

/// The power of two that has the lowest bits of `exponent` in its exponent field.
Term power_of_two(const Term& exponent) { return from_bits(exponent << 23); }

/// `value * 2^n`, for an n with twice the bias. Two factors reach from the subnormals to infinity.
Term scale_widely(const Term& value, const Whole& n) {
  const Term half = n.bits >> 1;
  return (value * power_of_two(half)) * power_of_two(n.bits - half);
}

/// `x - n ln 2`. The first part of ln 2 is short enough for its product with n to be exact.
Term reduce(const Term& x, const Whole& n) {
  constexpr double kHead = 0x1.62e4p-1;
  return multiply_add(n.value, kHead - ln2, multiply_add(n.value, -kHead, x));
}

/// (e^r - 1 - r) / r^2, fitted to give e^r - 1 within 2^-26 for |r| <= 0.347.
Term curvature(const Term& r) {
  return polynomial(r, {0x1.fffffep-2, 0x1.5554bp-3, 0x1.555716p-5, 0x1.1227c8p-7, 0x1.6b74ap-10});
}

Term exp_near_zero(const Term& r) { return multiply_add(multiply_add(curvature(r), r, 1), r, 1); }
Term expm1_near_zero(const Term& r) { return multiply_add(curvature(r), r * r, r); }

/// Below this in magnitude, e^x is a normal number, and so is 2^n.
constexpr double kModerate = 86;

/// For a moderate x, which a NaN is not. It adds n to the exponent field.
Term moderate_exp(const Term& x) {
  const Whole n = nearest_whole(x, log2e);
  return from_bits(to_bits(exp_near_zero(reduce(x, n))) + (n.bits << 23));
}

Term any_exp(const Term& x) {
  const Term clamped = at_most(at_least(x, -104), 89);  // The ends give 0 and infinity.
  const Whole n = nearest_whole(clamped, log2e, 2 * kExponentBias);
  return scale_widely(exp_near_zero(reduce(clamped, n)), n);
}

/// For a moderate x, or a NaN. Nothing cancels, since 2^n - 1 is 0 where the result is small.
Term moderate_expm1(const Term& x) {
  const Whole n = nearest_whole(x, log2e, kExponentBias);
  const Term scale = power_of_two(n.bits);
  return multiply_add(expm1_near_zero(reduce(x, n)), scale, scale - 1);
}

}  // namespace

Term exp(const Term& x) {
  return shortcut(fabs(x) < kModerate, [&] { return moderate_exp(x); }, [&] { return any_exp(x); });
}

Term exp2(const Term& x) {
  const Term clamped = at_most(at_least(x, -151), 128);
  const Whole n = nearest_whole(clamped, 1, 2 * kExponentBias);
  return scale_widely(exp_near_zero((clamped - n.value) * ln2), n);
}

Term expm1(const Term& x) {
  const Term usual = copysign(moderate_expm1(at_least(x, -18)), x);
  return select_rarely(x > kModerate, [&] { return any_exp(x); }, usual);
}

Term tanh(const Term& x) {
  const Term magnitude = at_most(fabs(x), 10);  // The result there rounds to 1.
  const Term growth = moderate_expm1(magnitude + magnitude);
  return copysign(growth / (growth + 2), x);
}

Term erf(const Term& x) {
  const Term magnitude = at_most(fabs(x), 4);  // The result there rounds to 1.

  // erf(x) / x - 1, fitted to give erf(x) within 2^-23.8 on [0, 1].
  const Term excess =
      polynomial(magnitude * magnitude, {0x1.06eb9ep-3, -0x1.81263ep-2, 0x1.ce0532p-4,
                                         -0x1.b587dp-6, 0x1.41feaep-8, -0x1.26d07ep-11});
  const Term small = multiply_add(excess, magnitude, magnitude);

  // log erfc(x), with the weight erfc(x) on [1, 4]. It gives erf(x) within an absolute 2^-25.7.
  const Term log_complement =
      polynomial(magnitude - 1, {-0x1.d97fcp0, -0x1.51c96cp1, -0x1.afbadep-1, -0x1.5027bcp-5,
                                 0x1.27fefcp-7, -0x1.2e19c8p-10});
  constexpr double kBelowOne = 0x1.fffffep-1;  // A NaN must take the other arm.
  return copysign(select(magnitude > kBelowOne, 1 - moderate_exp(log_complement), small), x);
}

}  // namespace strop::math
