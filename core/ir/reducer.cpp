#include "core/ir/reducer.h"

namespace strop {
namespace {

bool is_argument(const Expr& expr, int64_t position) {
  return expr->op == Op::Argument && expr->integer == position;
}

bool combines_arguments(const std::vector<Expr>& rule, Op combine) {
  return rule.size() == 1 && rule[0]->op == combine && is_argument(rule[0]->operands[0], 0) &&
         is_argument(rule[0]->operands[1], 1);
}

bool is_identity(const Expr& value, Op combine) {
  const Expr expected = identity(combine, value->type);
  return value->op == Op::Constant && value->real == expected->real &&
         value->integer == expected->integer;
}

}  // namespace

Reducer plain_reducer(Op combine, Type type) {
  const Expr rule = binary(combine, argument(type, 0), argument(type, 1));
  return {{identity(combine, type)}, {rule}, {rule}};
}

std::optional<Op> plain_operation(const Reducer& reducer) {
  for (const Op combine : {Op::Add, Op::Mul, Op::Min, Op::Max}) {
    if (combines_arguments(reducer.step, combine) && combines_arguments(reducer.merge, combine) &&
        is_identity(reducer.identities[0], combine)) {
      return combine;
    }
  }
  return std::nullopt;
}

std::vector<Expr> apply_rule(const std::vector<Expr>& rule, const std::vector<Expr>& accumulators,
                             const std::vector<Expr>& others) {
  const auto bind = [&](const Expr& node) {
    if (node->op != Op::Argument) return node;
    const auto position = static_cast<size_t>(node->integer);
    return position < accumulators.size() ? accumulators[position]
                                          : others.at(position - accumulators.size());
  };
  std::vector<Expr> results;
  for (const Expr& each : rule) results.push_back(rewrite(each, bind));
  return results;
}

Reducer map_expressions(Reducer reducer, const std::function<Expr(const Expr&)>& map) {
  for (std::vector<Expr>* rule : {&reducer.identities, &reducer.step, &reducer.merge}) {
    for (Expr& each : *rule) each = map(each);
  }
  return reducer;
}

}  // namespace strop
