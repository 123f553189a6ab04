#include "core/interp/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "core/interp/functions.h"
#include "core/interp/rounding.h"
#include "core/ir/constant.h"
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
  return static_cast<UInt128>(a.integer) < static_cast<UInt128>(b.integer);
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
  // The product of two narrower floats always fits a double, but that of two doubles may not.
  // FMA gives what was lost, unless that underflows.
  const bool is_tiny = value != 0 && std::abs(value) < 0x1p-968;
  const bool exact = product.is_exact() && is_representable(type, value) &&
                     (type.bits < 64 || (!is_tiny && std::fma(a.real, b.real, -value) == 0));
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
  if (least_divisor < format_of(type).underflow) return unbounded(value);
  if (!both_finite(a, b)) return {.real = value};

  Estimate quotient{.real = value,
                    .error = (a.error + (std::abs(value) * b.error)) / least_divisor};
  if (1 / (std::abs(b.real) + b.error) < format_of(type).underflow) {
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

/// Rounds an error up to a multiple of the type's step.
double in_whole_steps(Type type, double error) {
  return std::ldexp(std::ceil(std::ldexp(error, type.fraction)), -type.fraction);
}

/// How far the operands' errors move a fixed-point result, if it does not wrap.
double fixed_error(Op op, Type type, const Estimate& a, const Estimate& b) {
  if (!both_bounded(a, b)) return Estimate::kUnbounded;
  switch (op) {
    case Op::Mul: return product_error(a, b);
    case Op::Div:
      if (!b.is_exact()) return Estimate::kUnbounded;
      return b.real == 0 ? 0 : in_whole_steps(type, a.error / std::abs(b.real));
    case Op::Mod: return (2 * std::abs(b.real)) + b.error;
    default: return a.error + b.error;
  }
}

/// Fixed point is inexact downstream of a cast or a comparison of floats. If the error reaches past
/// an end of the type, the kernel's value may have wrapped to anywhere.
Estimate with_fixed_error(Type type, Estimate value, double error) {
  if (error == 0) return value;
  const double end = std::ldexp(1.0, type.bits - type.fraction - (type.is_signed() ? 1 : 0));
  const bool may_wrap =
      value.real - error < (type.is_signed() ? -end : 0) || value.real + error >= end;
  value.error = may_wrap ? Estimate::kUnbounded : error;
  return value;
}

Estimate fixed_arithmetic(Op op, Type type, const Estimate& a, const Estimate& b) {
  const Type raw{type.kind, type.bits};
  const Number number =
      fold_arithmetic(op, Number::from_raw(raw, a.integer), Number::from_raw(raw, b.integer));
  const Estimate result = exact_integer(type, number.raw());
  if (a.is_exact() && b.is_exact()) return result;
  return with_fixed_error(type, result, fixed_error(op, type, a, b));
}

Estimate float_to_fixed(Type type, const Estimate& value) {
  const auto saturate = [&](double real) { return exact_number(Number::float64(real).to(type)); };
  Estimate result = saturate(value.real);
  if (!value.is_bounded()) {
    result.error = Estimate::kUnbounded;
  } else if (!value.is_exact()) {
    result.error = std::max(distance(type, result, saturate(value.real - value.error)),
                            distance(type, result, saturate(value.real + value.error)));
  }
  return result;
}

/// There is one right way to round an exact value, and a kernel has no excuse to miss it.
Estimate to_float(Type from, Type to, const Estimate& value) {
  const Estimate result{.real = value.real, .error = value.error};
  const bool widens = from.is_float() && from.bits < to.bits;
  if (widens || !result.is_bounded() || !std::isfinite(result.real)) return result;
  if (value.is_exact()) {
    const Number number =
        from.is_float() ? Number::float64(value.real) : Number::from_raw(from, value.integer);
    const double nearest = number.to(to).real();
    if (std::abs(nearest) >= format_of(to).underflow) return {.real = nearest};
  }
  return rounded(to, result);
}

}  // namespace

Estimate negate(Type type, const Estimate& value) {
  if (type.is_float()) return {.real = -value.real, .error = value.error};
  return fixed_arithmetic(Op::Sub, type, {}, value);
}

Estimate arithmetic(Op op, Type type, const Estimate& a, const Estimate& b) {
  if (op == Op::Min || op == Op::Max) return extremum(op, type, a, b);
  if (!type.is_float()) return fixed_arithmetic(op, type, a, b);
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
  if (to.is_float()) return to_float(from, to, value);
  if (from.is_float()) return float_to_fixed(to, value);
  const Estimate result = exact_number(Number::from_raw(from, value.integer).to(to));
  return with_fixed_error(to, result, in_whole_steps(to, value.error));
}

Estimate either(Type type, const Estimate& likely, const Estimate& other) {
  Estimate result = likely;
  result.error = std::max(likely.error, distance(type, likely, other) + other.error);
  // The sum above was itself rounded, and the far end must stay inside.
  if (type.is_float()) result.error *= 1 + 0x1p-50;
  return result;
}

}  // namespace strop::interp
