#include "core/interp/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/interp/functions.h"
#include "core/interp/rounding.h"
#include "core/support/error.h"

namespace strop::interp {
namespace {

bool both_finite(const Estimate& a, const Estimate& b) {
  return std::isfinite(a.real) && std::isfinite(b.real);
}

bool both_bounded(const Estimate& a, const Estimate& b) { return a.is_bounded() && b.is_bounded(); }

/// Whether the error leaves it open if the value is zero, or which sign it has.
bool straddles_zero(const Estimate& value) {
  return !value.is_exact() && !(std::abs(value.real) > value.error);
}

double product_error(const Estimate& a, const Estimate& b) {
  return (std::abs(a.real) * b.error) + (std::abs(b.real) * a.error) + (a.error * b.error);
}

bool is_less(Type type, const Estimate& a, const Estimate& b) {
  if (type.is_float()) return a.real < b.real;
  if (type.is_signed()) return a.integer < b.integer;
  return static_cast<uint64_t>(a.integer) < static_cast<uint64_t>(b.integer);
}

Estimate extremum(Op op, Type type, const Estimate& a, const Estimate& b) {
  const bool a_wins = op == Op::Min ? is_less(type, a, b) : is_less(type, b, a);
  Estimate winner = a_wins || std::isnan(a.real) ? a : b;
  if (!both_bounded(a, b)) {
    winner.error = Estimate::kUnbounded;
  } else if (distance(type, a, b) < a.error + b.error) {
    winner.error = std::max(a.error, b.error);
  }
  return winner;
}

Estimate add_floats(Type type, const Estimate& a, const Estimate& b) {
  const Estimate sum{.real = a.real + b.real, .error = a.error + b.error};
  if (!both_finite(a, b)) return {.real = sum.real};
  return std::isfinite(sum.real) ? rounded(type, sum) : unbounded(sum.real);
}

/// FMA skips the rounding of a product, and with it the overflow, so that is never certain.
Estimate rounded_product(Type type, const Estimate& product, double roundings) {
  const Estimate result = after_roundings(type, product, roundings);
  return may_overflow(type, result) ? unbounded(product.real) : result;
}

Estimate multiply_floats(Type type, const Estimate& a, const Estimate& b) {
  const double value = a.real * b.real;
  if (!both_finite(a, b)) {
    return straddles_zero(a) || straddles_zero(b) ? unbounded(value) : Estimate{.real = value};
  }
  const Estimate product{.real = value, .error = product_error(a, b)};
  // The product of two float32 values always fits a double, but that of two doubles may not.
  const bool exact = product.is_exact() && is_representable(type, value) &&
                     (type.bits == 32 || std::fma(a.real, b.real, -value) == 0);
  return exact ? product : rounded_product(type, product, 1);
}

bool is_power_of_two(double value) {
  int exponent = 0;
  return std::abs(std::frexp(value, &exponent)) == 0.5;
}

Estimate divide_floats(Type type, const Estimate& a, const Estimate& b) {
  const double value = a.real / b.real;
  if (std::isnan(value) && a.is_exact() && b.is_exact()) return {.real = value};
  // This covers an exact zero too, as its sign can depend on the order of a fold.
  const double least_divisor = std::abs(b.real) - b.error;
  if (least_divisor < format_of(type).smallest) return unbounded(value);
  if (!both_finite(a, b)) return {.real = value};

  Estimate quotient{.real = value,
                    .error = (a.error + (std::abs(value) * b.error)) / least_divisor};
  if (1 / (std::abs(b.real) + b.error) < format_of(type).smallest) {
    quotient.error += std::abs(value);  // The reciprocal underflows.
  }
  const bool exact = quotient.is_exact() && is_representable(type, value) &&
                     (a.real == 0 || is_power_of_two(b.real));
  return exact ? quotient : rounded_product(type, quotient, 2);
}

Estimate float_arithmetic(Op op, Type type, const Estimate& a, const Estimate& b) {
  switch (op) {
    case Op::Add: return add_floats(type, a, b);
    case Op::Sub: return add_floats(type, a, negate(type, b));
    case Op::Mul: return multiply_floats(type, a, b);
    case Op::Div: return divide_floats(type, a, b);
    case Op::Mod: return floored_remainder(type, a, b);
    default: throw InternalError("the interpreter met an operation that is not arithmetic");
  }
}

uint64_t floored_quotient(Type type, int64_t a, int64_t b) {
  if (b == 0) return 0;
  if (!type.is_signed()) return static_cast<uint64_t>(a) / static_cast<uint64_t>(b);
  if (b == -1) return 0 - static_cast<uint64_t>(a);  // The lowest int64 would trap.
  const bool truncated_upward = a % b != 0 && (a < 0) != (b < 0);
  return static_cast<uint64_t>((a / b) - (truncated_upward ? 1 : 0));
}

uint64_t wrapping_result(Op op, Type type, int64_t a, int64_t b) {
  const auto left = static_cast<uint64_t>(a);
  const auto right = static_cast<uint64_t>(b);
  switch (op) {
    case Op::Add: return left + right;
    case Op::Sub: return left - right;
    case Op::Mul: return left * right;
    case Op::Div: return floored_quotient(type, a, b);
    case Op::Mod: return b == 0 ? 0 : left - (floored_quotient(type, a, b) * right);
    default: throw InternalError("the interpreter met an operation that is not arithmetic");
  }
}

/// How far the operands' errors move an integer result, if it does not wrap.
double integer_error(Op op, const Estimate& a, const Estimate& b) {
  if (!both_bounded(a, b)) return Estimate::kUnbounded;
  switch (op) {
    case Op::Mul: return product_error(a, b);
    case Op::Div: return b.is_exact() ? a.error : Estimate::kUnbounded;
    case Op::Mod: return (2 * std::abs(b.real)) + b.error;
    default: return a.error + b.error;
  }
}

/// The least value of an integer type, and the one after its greatest.
std::pair<double, double> integer_range(Type type) {
  const double end = std::ldexp(1.0, type.is_signed() ? type.bits - 1 : type.bits);
  return {type.is_signed() ? -end : 0.0, end};
}

/// Integers are inexact downstream of a cast or a comparison of floats. If the error reaches past
/// an end of the type, the kernel's value may have wrapped to anywhere.
Estimate with_integer_error(Type type, Estimate value, double error) {
  if (error == 0) return value;
  const auto [begin, end] = integer_range(type);
  const bool may_wrap = value.real - error < begin || value.real + error >= end;
  value.error = may_wrap ? Estimate::kUnbounded : error;
  return value;
}

Estimate integer_arithmetic(Op op, Type type, const Estimate& a, const Estimate& b) {
  const Estimate result =
      exact_integer(type, static_cast<int64_t>(wrapping_result(op, type, a.integer, b.integer)));
  if (a.is_exact() && b.is_exact()) return result;
  return with_integer_error(type, result, integer_error(op, a, b));
}

Estimate saturate(Type type, double value) {
  if (std::isnan(value)) return {};
  const auto [begin, end] = integer_range(type);
  const uint64_t all_ones = ~uint64_t{0} >> (64 - type.bits);
  if (value >= end) {
    return exact_integer(type, static_cast<int64_t>(type.is_signed() ? all_ones >> 1 : all_ones));
  }
  if (value < 0) return exact_integer(type, static_cast<int64_t>(std::max(value, begin)));
  return exact_integer(type, static_cast<int64_t>(static_cast<uint64_t>(value)));
}

Estimate float_to_integer(Type type, const Estimate& value) {
  Estimate result = saturate(type, value.real);
  if (!value.is_bounded()) {
    result.error = Estimate::kUnbounded;
  } else if (!value.is_exact()) {
    result.error = std::max(distance(type, result, saturate(type, value.real - value.error)),
                            distance(type, result, saturate(type, value.real + value.error)));
  }
  return result;
}

}  // namespace

Estimate negate(Type type, const Estimate& value) {
  if (type.is_float()) return {.real = -value.real, .error = value.error};
  return integer_arithmetic(Op::Sub, type, {}, value);
}

Estimate arithmetic(Op op, Type type, const Estimate& a, const Estimate& b) {
  if (op == Op::Min || op == Op::Max) return extremum(op, type, a, b);
  if (!type.is_float()) return integer_arithmetic(op, type, a, b);
  const Estimate result = float_arithmetic(op, type, a, b);
  return both_bounded(a, b) ? result : unbounded(result.real);
}

Estimate compare(Op op, Type type, const Estimate& a, const Estimate& b) {
  const bool equal = type.is_float() ? a.real == b.real : a.integer == b.integer;
  const double slack = a.error + b.error;
  const bool certain = slack == 0 || distance(type, a, b) > slack;
  switch (op) {
    case Op::Equal: return boolean(equal, certain);
    case Op::NotEqual: return boolean(!equal, certain);
    case Op::Less: return boolean(is_less(type, a, b), certain);
    case Op::LessEqual: return boolean(equal || is_less(type, a, b), certain);
    default: throw InternalError("the interpreter met an operation that is not a comparison");
  }
}

Estimate convert(Type from, Type to, const Estimate& value) {
  if (from == to) return value;
  if (to.is_bool()) return boolean(value.real != 0, !straddles_zero(value));
  if (to.is_float()) {
    const Estimate result{.real = value.real, .error = value.error};
    const bool widens = from.is_float() && from.bits < to.bits;
    if (widens || !result.is_bounded() || !std::isfinite(result.real)) return result;
    return rounded(to, result);
  }
  if (from.is_float()) return float_to_integer(to, value);
  return with_integer_error(to, exact_integer(to, value.integer), value.error);
}

Estimate either(Type type, const Estimate& likely, const Estimate& other) {
  Estimate result = likely;
  result.error = std::max(likely.error, distance(type, likely, other) + other.error);
  // The sum above was itself rounded, and the far end must stay inside.
  if (type.is_float()) result.error *= 1 + 0x1p-50;
  return result;
}

}  // namespace strop::interp
