// These all write |x| as n π/2 + r, with n whole and |r| <= π/4. Close to a multiple of π/2, up to
// 30 leading bits of r cancel, so the reduction needs many more bits of π than a float has.

#include <array>
#include <numbers>

#include "core/codegen/llvm/math_functions.h"

namespace strop::math {
namespace {

using std::numbers::pi;

/// The largest angle for `reduce_moderate`.
constexpr double kModerate = 0x1p16;

struct Angle {
  Term quadrant;  ///< Bits, of which the lowest two are those of n.
  Term rest;      ///< r.
};

/// Cody and Waite's method: π/2 is a sum of parts, and the product with the first is exact.
Angle reduce_moderate(const Term& x) {
  const Whole n = nearest_whole(x, 2 / pi);
  const auto subtract = [](Term rest, const Term& count, std::initializer_list<double> parts) {
    for (const double part : parts) rest = multiply_add(count, -part, rest);
    return rest;
  };
  if (x.isa().fma) {
    return {n.bits, subtract(x, n.value, {0x1.921fb6p0, -0x1.777a5cp-25, -0x1.ee59dap-50})};
  }
  return {n.bits, to_float32(subtract(to_float64(x), to_float64(n.value),
                                      {0x1.921fb544p0, 0x1.0b4611a626331p-34}))};
}

/// Payne and Hanek's method, with no table to index. x is multiplied by 2/π, 28 bits at a time,
/// which is exact in float64. Whole turns are dropped as they appear, before anything is rounded.
Angle reduce_any(const Term& x) {
  constexpr std::array kTwoOverPi{0xa2f9836p-28,  0xe4e4415p-56,  0x29fc275p-84, 0x7d1f534p-112,
                                  0xddc0db6p-140, 0x295993cp-168, 0x439041fp-196};
  const Term wide = to_float64(x);
  Term turns = 0;     // A multiple of 1/4.
  Term quarters = 0;  // What is left, in quarter turns.
  for (const double digits : kTwoOverPi) {
    quarters = multiply_add(wide, digits, quarters);
    const Term whole = rint(quarters);
    quarters = quarters - whole;
    turns = multiply_add(whole, 0.25, turns);
    turns = turns - rint(turns);
  }
  return {nearest_whole(to_float32(turns), 4).bits, to_float32(quarters * (pi / 2))};
}

/// A function of |x|. Which reduction a lane gets does not depend on its neighbours.
Term of_magnitude(const Term& x, Term (*function)(const Angle&)) {
  const Term magnitude = fabs(x);
  const Term usual = function(reduce_moderate(magnitude));
  return select_rarely(
      magnitude > kModerate, [&] { return function(reduce_any(magnitude)); }, usual);
}

/// Fitted within 2^-27.7 for |r| <= 0.8, which leaves room for an n that was rounded wrongly.
Term sin_near_zero(const Term& r) {
  const Term square = r * r;
  return multiply_add(polynomial(square, {-0x1.555544p-3, 0x1.1106aep-7, -0x1.990f92p-13}),
                      square * r, r);
}

/// Fitted within 2^-32.5 for |r| <= 0.8.
Term cos_near_zero(const Term& r) {
  return polynomial(r * r, {1, -0.5, 0x1.555548p-5, -0x1.6c0b06p-10, 0x1.999998p-16});
}

/// Negates x where the highest of the bits is set.
Term flip_sign(const Term& x, const Term& bits) {
  return from_bits(to_bits(x) ^ (bits & INT32_MIN));
}

Term is_odd(const Term& bits) { return (bits & 1) != 0; }

Term sine(const Angle& angle) {
  const Term value =
      select(is_odd(angle.quadrant), cos_near_zero(angle.rest), sin_near_zero(angle.rest));
  return flip_sign(value, angle.quadrant << 30);
}

Term cosine(const Angle& angle) { return sine({angle.quadrant + 1, angle.rest}); }

Term tangent(const Angle& angle) {
  const Term odd = is_odd(angle.quadrant);
  const Term opposite = sin_near_zero(angle.rest);
  const Term adjacent = cos_near_zero(angle.rest);
  return select(odd, -adjacent, opposite) / select(odd, opposite, adjacent);
}

}  // namespace

Term sin(const Term& x) { return flip_sign(of_magnitude(x, sine), to_bits(x)); }
Term cos(const Term& x) { return of_magnitude(x, cosine); }
Term tan(const Term& x) { return flip_sign(of_magnitude(x, tangent), to_bits(x)); }

}  // namespace strop::math
