#pragma once

#include <cmath>
#include <limits>

#include "core/interp/estimate.h"

namespace strop::interp {

/// What the error analysis needs to know of a floating-point type.
struct Format {
  double roundoff;   ///< The relative error of one rounding, the reference's own included.
  double smallest;   ///< The least normal number.
  double underflow;  ///< The absolute error of a result below it, which may be flushed to zero.
  double largest;    ///< The greatest finite number.
  double exact_integers;  ///< Every integer up to this one is representable.
};

inline const Format& format_of(Type type) {
  using Single = std::numeric_limits<float>;
  using Double = std::numeric_limits<double>;
  static constexpr Format kSingle{0x1p-24 + 0x1p-52, Single::min(), Single::min(), Single::max(),
                                  0x1p24};
  static constexpr Format kDouble{0x1p-52, Double::min(), Double::min(), Double::max(), 0x1p53};
  static constexpr Format kBrain{0x1p-8 + 0x1p-52, Single::min(), Single::min(), 0x1.FEp127, 0x1p8};
  // No processor flushes these.
  static constexpr Format kHalf{0x1p-11 + 0x1p-52, 0x1p-14, 0x1p-25, 65504, 0x1p11};
  if (type.bits == 16) return type == Type::float16() ? kHalf : kBrain;
  return type.bits == 32 ? kSingle : kDouble;
}

inline Estimate unbounded(double value) { return {.real = value, .error = Estimate::kUnbounded}; }

/// Whether `value` is a finite number of the type that is safe from being flushed to zero.
inline bool is_representable(Type type, double value) {
  const Format& format = format_of(type);
  const double magnitude = std::abs(value);
  if (magnitude < format.underflow || magnitude > format.largest) return value == 0;
  if (type.bits == 16) return Number::float64(value).to(type).real() == value;
  return type.bits == 64 || static_cast<float>(value) == value;
}

inline bool may_overflow(Type type, const Estimate& value) {
  return !(std::abs(value.real) + value.error <= format_of(type).largest);
}

/// Widens the bound on a finite result by that many roundings to the type, and by underflow.
inline Estimate after_roundings(Type type, Estimate value, double roundings) {
  const Format& format = format_of(type);
  value.error +=
      roundings * ((format.roundoff * (std::abs(value.real) + value.error)) + format.underflow);
  return value;
}

/// A result beyond the type's range is infinite, and one near its edge may or may not be.
inline Estimate after_overflow(Type type, const Estimate& value) {
  if (!may_overflow(type, value)) return value;
  const Format& format = format_of(type);
  if (std::abs(value.real) - value.error > format.largest * (1 + format.roundoff)) {
    return {.real = std::copysign(std::numeric_limits<double>::infinity(), value.real)};
  }
  return unbounded(value.real);
}

/// A finite result that the kernel rounds once, correctly.
inline Estimate rounded(Type type, const Estimate& value) {
  if (value.is_exact() && is_representable(type, value.real)) return value;
  return after_overflow(type, after_roundings(type, value, 1));
}

}  // namespace strop::interp
