#include "core/lower/reciprocals.h"

#include <cmath>

namespace strop {
namespace {

bool is_float_sum(const Expr& read, const Program& program) {
  const Stage* producer = program.producer(read->tensor);
  return read->type.is_float() && producer != nullptr && producer->reduction &&
         plain_operation(producer->reduction->reducer) == Op::Add;
}

/// A power of two that brings the divisor to where its reciprocal is a normal number. Scaling the
/// dividend too loses nothing that the quotient would keep.
Expr safe_scale(const Expr& divisor) {
  const Type type = divisor->type;
  const auto power = [&](int exponent) { return real_constant(type, std::ldexp(1.0, exponent)); };
  const int limit = type.bits == 32 ? 126 : 1022;
  const Expr magnitude = call(*find_builtin("fabs"), {divisor});
  return select(binary(Op::Less, power(limit), magnitude), power(-2),
                select(binary(Op::Less, magnitude, power(-limit)), power(54), power(0)));
}

}  // namespace

Expr multiply_by_reciprocals(const Expr& value, const Program& program, Var lanes) {
  return rewrite(value, [&](const Expr& node) {
    if (node->op != Op::Div || !node->type.is_float() || node->type.bits < 32) return node;
    const Expr& dividend = node->operands[0];
    const Expr& divisor = node->operands[1];
    if (divisor->op != Op::Load || !is_float_sum(divisor, program) || uses(divisor, lanes) ||
        !uses(dividend, lanes)) {
      return node;
    }
    const Expr scale = safe_scale(divisor);
    const Expr reciprocal =
        binary(Op::Div, real_constant(node->type, 1), binary(Op::Mul, divisor, scale));
    return binary(Op::Mul, binary(Op::Mul, dividend, scale), reciprocal);
  });
}

}  // namespace strop
