#include "core/target/dot_product.h"

namespace strop {
namespace {

/// Whether a cast keeps every value of an integer or a bfloat16.
bool fits(Type from, Type to) {
  if (from == Type::bfloat16()) return to == from || to == Type::float32();
  if (!from.is_integer() || !to.is_integer() || (from.is_signed() && !to.is_signed())) return false;
  return from.bits + (from.is_signed() == to.is_signed() ? 0 : 1) <= to.bits;
}

/// Sums of 32-bit integers wrap alike whatever their sign, so the last cast need not keep it.
Expr before_widening(Expr factor) {
  if (factor->op == Op::Cast && factor->type.is_integer() &&
      factor->operands[0]->type.is_integer()) {
    factor = factor->operands[0];
  }
  while (factor->op == Op::Cast && fits(factor->operands[0]->type, factor->type)) {
    factor = factor->operands[0];
  }
  return factor;
}

}  // namespace

std::optional<DotProduct> as_dot_product(const Expr& term, const Isa& isa,
                                         std::optional<int64_t> group) {
  if (term->op != Op::Mul || term->type.bits != 32 || term->type.fraction != 0) return std::nullopt;
  const Expr a = before_widening(term->operands[0]);
  const Expr b = before_widening(term->operands[1]);
  for (const DotInstruction& each : isa.dots) {
    if ((each.extension & ~isa.extensions) != 0 || (group && group != each.group())) continue;
    if (fits(a->type, each.left) && fits(b->type, each.right)) return DotProduct{&each, a, b};
    if (fits(b->type, each.left) && fits(a->type, each.right)) return DotProduct{&each, b, a};
  }
  return std::nullopt;
}

}  // namespace strop
