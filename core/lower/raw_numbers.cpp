#include <utility>
#include <vector>

#include "core/ir/number.h"
#include "core/ir/short_float.h"
#include "core/lower/passes.h"

namespace strop {
namespace {

Expr widened(const Expr& value) {
  return is_short_float(value->type) ? cast(Type::float32(), value) : value;
}

int spare_bits(Type type) { return raw_type(type).bits - type.bits; }

/// Replaces the bits past the type's width with its sign, or with zeros.
Expr wrap(Type type, const Expr& raw) {
  return scale(raw->type, scale(raw->type, raw, spare_bits(type)), -spare_bits(type));
}

Expr saturate(Type type, const Expr& raw) {
  if (spare_bits(type) == 0) return raw;
  // Shifts make the ends, as they may be too wide for a constant.
  const Expr one = integer_constant(raw->type, 1);
  const Expr end = scale(raw->type, one, type.is_signed() ? type.bits - 1 : type.bits);
  const Expr capped = binary(Op::Min, raw, binary(Op::Sub, end, one));
  return type.is_signed() ? binary(Op::Max, capped, unary(Op::Neg, end)) : capped;
}

/// Whether a cast within fixed point can leave the range of `to`.
bool may_wrap(Type from, Type to) {
  if (from.is_signed() && !to.is_signed()) return true;
  const int sign_bit = to.is_signed() && !from.is_signed() ? 1 : 0;
  return from.bits - from.fraction + sign_bit > to.bits - to.fraction;
}

Expr convert(Type from, Type to, const Expr& raw) {
  if (from == to) return raw;
  if (to.is_bool()) return cast(to, widened(raw));
  Expr scaled = scale(raw_type(to), widened(raw), to.fraction - from.fraction);
  if (to.is_float()) return scaled;
  if (from.is_float()) return saturate(to, scaled);
  return may_wrap(from, to) ? wrap(to, scaled) : scaled;
}

/// A float32 has over twice the digits of a 16-bit float, so rounding twice does no harm.
Expr rounded(Type type, const Expr& result) {
  return type.is_float() ? cast(type, result) : wrap(type, result);
}

Expr lower_expression(const Expr& expr) {
  const Type type = expr->type;
  const Type raw = raw_type(type);
  std::vector<Expr> operands;
  operands.reserve(expr->operands.size());
  for (const Expr& operand : expr->operands) operands.push_back(lower_expression(operand));
  if (is_c_type(type) && operands.empty()) return expr;

  switch (expr->op) {
    case Op::Constant: return type.is_float() ? expr : raw_constant(raw, expr->integer);
    case Op::IndexValue:
      return convert(Type::int64(), type, index_value(Type::int64(), expr->indices[0]));
    case Op::Load: return wrap(type, load(raw, expr->tensor, expr->indices));
    case Op::Gather: return wrap(type, gather(raw, expr->tensor, std::move(operands)));
    case Op::Fault: return fault(raw);
    case Op::Cast: return convert(expr->operands[0]->type, type, operands[0]);
    case Op::Call: return call(*expr->builtin, std::move(operands));
    case Op::Select: return select(operands[0], operands[1], operands[2]);
    case Op::Neg:
    case Op::Not: return rounded(type, unary(expr->op, widened(operands[0])));
    default: return rounded(type, binary(expr->op, widened(operands[0]), widened(operands[1])));
  }
}

}  // namespace

Stmt use_raw_numbers(const Stmt& stmt) { return map_expressions(stmt, lower_expression); }

}  // namespace strop
