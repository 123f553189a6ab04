#include "core/frontend/fixed_point.h"

#include <algorithm>
#include <bit>

namespace strop::typing::fixed_point {
namespace {

using enum Type::Kind;

Type checked(Type type) {
  if (type.bits <= Type::kMostBits) return type;
  throw TypeError(
      fmt::format("the exact result needs {} bits, and the most is {}", type.bits, Type::kMostBits),
      "cast an operand to a narrower type first");
}

/// The narrowest type of that kind that includes `type`, which is not signed unless the kind is.
Type as_kind(Type::Kind kind, Type type) {
  return {kind, type.bits + (kind == Int && !type.is_signed() ? 1 : 0), type.fraction};
}

Type::Kind common_kind(Type a, Type b) { return a.is_signed() || b.is_signed() ? Int : UInt; }

Type hull(Type a, Type b) {
  const Type::Kind kind = common_kind(a, b);
  const int whole =
      std::max(as_kind(kind, a).bits - a.fraction, as_kind(kind, b).bits - b.fraction);
  const int fraction = std::max(a.fraction, b.fraction);
  return {kind, whole + fraction, fraction};
}

/// So that `x + 1` gains one bit, not all those of an int32.
Type operand_type(const Value& value) {
  const Type type = value.type();
  const bool is_plain_integer = type.is_integer() && is_c_type(type);
  const std::optional<Number> number = is_plain_integer ? constant_value(value) : std::nullopt;
  if (!number) return type;
  const Int128 raw = number->raw();
  if (raw < 0) return {Int, static_cast<int>(std::bit_width(static_cast<uint64_t>(~raw))) + 1};
  return {UInt, std::max(static_cast<int>(std::bit_width(static_cast<uint64_t>(raw))), 1)};
}

Expr in_type(Op op, Type type, const Value& left, const Value& right) {
  return binary(op, convert(left, type).expr, convert(right, type).expr);
}

Expr sum(Op op, const Value& left, const Value& right) {
  const Type common = hull(operand_type(left), operand_type(right));
  const Type type{op == Op::Sub ? Int : common.kind, common.bits + 1, common.fraction};
  return in_type(op, checked(type), left, right);
}

Expr product(const Value& left, const Value& right) {
  const Type a = operand_type(left);
  const Type b = operand_type(right);
  const Type type = checked({common_kind(a, b), a.bits + b.bits});
  return binary(Op::Mul, convert(left, {type.kind, type.bits, a.fraction}).expr,
                convert(right, {type.kind, type.bits, b.fraction}).expr);
}

/// The least divisor is one step of `b`, and a negative one may turn the dividend's sign.
Type quotient_type(Type a, Type b) {
  const int fraction = std::max(a.fraction, b.fraction);
  const int whole = a.bits - a.fraction + b.fraction + (b.is_signed() ? 1 : 0);
  return {common_kind(a, b), whole + fraction, fraction};
}

Expr exact_result(Op op, const Value& left, const Value& right) {
  switch (op) {
    case Op::Add:
    case Op::Sub: return sum(op, left, right);
    case Op::Mul: return product(left, right);
    case Op::Div:
      return cast(quotient_type(operand_type(left), operand_type(right)), division(left, right));
    default: return in_type(op, common_type(left, right), left, right);
  }
}

}  // namespace

bool applies_to(const Value& value) {
  return value.grows || (value.type().is_fixed() && !is_c_type(value.type()));
}

bool applies_to(const Value& left, const Value& right) {
  if (left.type().is_float() || right.type().is_float()) return false;
  return applies_to(left) || applies_to(right);
}

bool includes(Type wide, Type narrow) { return hull(wide, narrow) == wide; }

Type common_type(Type a, Type b) { return checked(hull(a, b)); }

Type common_type(const Value& a, const Value& b) {
  return fixed_point::common_type(operand_type(a), operand_type(b));
}

Value negate(const Value& value) {
  const Type type = checked({Int, value.type().bits + 1, value.type().fraction});
  return {.expr = unary(Op::Neg, convert(value, type).expr), .grows = true};
}

Value arithmetic(Op op, const Value& left, const Value& right) {
  return {.expr = exact_result(op, left, right), .grows = true};
}

Expr division(const Value& dividend, const Value& divisor) {
  const Type b = operand_type(divisor);
  const Type quotient = quotient_type(operand_type(dividend), b);
  const Type type =
      checked({quotient.kind, std::max(quotient.bits, as_kind(quotient.kind, b).bits)});
  return binary(Op::Div,
                convert(dividend, {type.kind, type.bits, quotient.fraction + b.fraction}).expr,
                convert(divisor, {type.kind, type.bits, b.fraction}).expr);
}

}  // namespace strop::typing::fixed_point
