#include "core/builder/rules.h"

#include <algorithm>

#include "core/ir/constant.h"

namespace strop::builder {

std::vector<Expr> identities_of(const std::vector<Value>& values) {
  if (values.empty())
    throw InputError("a reducer needs an identity for each accumulator, and has none");
  std::vector<Expr> identities;
  for (const Value& value : values) {
    const std::optional<Number> number = typing::constant_value(value.typed);
    if (!number) throw InputError("an identity must be a constant, and {} is not", quoted(value));
    typing::require_storable(value.type());
    identities.push_back(constant_of(*number));
  }
  return identities;
}

void require_fit(const std::vector<Value>& values, const std::vector<Type>& accumulators) {
  for (size_t i = 0; i < std::min(values.size(), accumulators.size()); ++i) {
    if (typing::fits(values[i].typed, accumulators[i])) continue;
    throw InputError(
        "{} is {}, which would be narrowed to the {} of its accumulator: cast it, or cast the "
        "identity to a wider type",
        quoted(values[i]), to_string(values[i].type()), to_string(accumulators[i]));
  }
}

std::vector<Expr> rule_of(const std::vector<Value>& values) {
  std::vector<Expr> rule;
  for (const Value& value : values) {
    visit(value.typed.expr, [&](const Expr& node) {
      if (node->op != Op::Load && (node->indices.empty() || node->indices[0].as_constant())) return;
      throw InputError(
          "a rule of a reducer may use its arguments and constants alone, and {} uses "
          "more: pass the rest as further inputs",
          quoted(value));
    });
    rule.push_back(value.typed.expr);
  }
  return rule;
}

Reducer arg_reducer(Op extreme, Type type) {
  const Expr kept_at = argument(Type::int32(), 0);
  const Expr kept = argument(type, 1);
  const Expr next_at = argument(Type::int32(), 2);
  const Expr next = argument(type, 3);
  const auto compare = [](Op op, const Expr& a, const Expr& b) {
    return typing::compare(op, {a}, {b}).expr;
  };

  const Expr earlier = compare(Op::Less, next_at, kept_at);
  const Expr beyond =
      extreme == Op::Max ? compare(Op::Less, kept, next) : compare(Op::Less, next, kept);
  Expr wins = binary(Op::Or, beyond, binary(Op::And, compare(Op::Equal, next, kept), earlier));
  if (type.is_float()) {
    const Expr before_any_nan = binary(Op::Or, compare(Op::Equal, kept, kept), earlier);
    wins = binary(Op::Or, wins, binary(Op::And, compare(Op::NotEqual, next, next), before_any_nan));
  }
  const std::vector<Expr> rule{select(wins, next_at, kept_at), select(wins, next, kept)};
  return {{identity(Op::Min, Type::int32()), identity(extreme, type)}, rule, rule};
}

}  // namespace strop::builder
