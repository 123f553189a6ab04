#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "core/ir/array.h"
#include "core/ir/number.h"
#include "core/ir/type.h"

namespace strop {

/// The reference's value for one number, and how far from it a correct kernel may be.
///
/// A kernel works in the program's own types. It may fold in any order, contract to FMA, multiply
/// by a reciprocal instead of dividing, and be 4 ULP off in a built-in. `error` covers all of that.
struct Estimate {
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  double real = 0;     ///< The value. For fixed point or a bool, the nearest double.
  Int128 integer = 0;  ///< The raw integer of fixed point or a bool. A uint128 keeps its bits.
  double error = 0;    ///< In the units of `real`. 0 or unbounded if that is NaN or infinite.

  bool is_exact() const { return error == 0; }

  /// If not, correct kernels can give anything, NaN included.
  bool is_bounded() const { return error != kUnbounded; }
};

Estimate exact_number(const Number& number);

/// Exactly the fixed-point number with that raw integer, less the bits that do not fit.
inline Estimate exact_integer(Type type, Int128 raw) {
  return exact_number(Number::from_raw(type, raw));
}

/// The element at that row-major offset of host memory, as an exact value.
Estimate read_element(Type type, const std::byte* elements, int64_t offset);

/// Stores the value, rounded to the array's type.
void write_element(Array& array, int64_t offset, const Estimate& value);

/// How far apart two values are: 0 for two NaNs, and infinite for a NaN and a number.
double distance(Type type, const Estimate& a, const Estimate& b);

/// Whether a correct kernel may produce `actual`.
inline bool admits(Type type, const Estimate& expected, const Estimate& actual) {
  return distance(type, expected, actual) <= expected.error;
}

}  // namespace strop
