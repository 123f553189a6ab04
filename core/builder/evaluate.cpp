#include "core/builder/evaluate.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/builder/folds.h"
#include "core/ir/constant.h"
#include "core/support/overloaded.h"

namespace strop::builder {
namespace {

Expr with_operands(const Expr& expr, std::vector<Expr> operands) {
  ExprNode node = *expr;
  node.weight = 1;
  for (const Expr& operand : operands) node.weight += operand->weight;
  node.operands = std::move(operands);
  return std::make_shared<const ExprNode>(std::move(node));
}

Expr evaluate_slot(const Expr& leaf, const Site& site, Prelude& prelude, Assembly& assembly) {
  const SlotId id = *slot_of(leaf);
  const auto position = static_cast<size_t>(leaf->integer);
  if (const auto taken = assembly.taken.find(id); taken != assembly.taken.end()) {
    return load_scalar(taken->second[position], assembly.program);
  }
  const Slot& slot = assembly.trace[id];
  return std::visit(
      Overloaded{
          [&](const Element& element) {
            return access(element, "reads", slot.place, site, prelude, assembly);
          },
          [&](const Fold&) { return evaluate_fold(id, site, prelude, assembly)[position]; },
          [&](const Alias& alias) {
            return evaluate(alias.value.typed.expr, site, prelude, assembly);
          },
      },
      slot.source);
}

/// Evaluates an operand that counts only where `condition` has that outcome.
Expr evaluate_arm(const Expr& arm, const Expr& condition, bool outcome, const Site& site,
                  Prelude& prelude, Assembly& assembly) {
  Prelude own{.accumulators = prelude.accumulators};
  Expr value = evaluate(arm, site.assuming(condition, outcome), own, assembly);
  if (own.statements.empty()) return value;
  prelude.locals.insert(prelude.locals.end(), own.locals.begin(), own.locals.end());
  prelude.statements.push_back(
      when(outcome ? condition : unary(Op::Not, condition), block(own.statements)));
  return value;
}

/// Select, And or Or. An arm that a constant rules out may read anywhere, and is left out.
Expr evaluate_choice(const Expr& expr, const Site& site, Prelude& prelude, Assembly& assembly) {
  const Expr condition = evaluate_condition(expr->operands[0], site, prelude, assembly);
  std::vector<Expr> operands{condition};
  for (size_t i = 1; i < expr->operands.size(); ++i) {
    const Expr& arm = expr->operands[i];
    const bool outcome = outcome_that_evaluates(expr->op, i).value();
    if (condition->op != Op::Constant) {
      operands.push_back(evaluate_arm(arm, condition, outcome, site, prelude, assembly));
    } else if ((condition->integer != 0) == outcome) {
      return evaluate(arm, site, prelude, assembly);
    }
  }
  return condition->op == Op::Constant ? condition : with_operands(expr, std::move(operands));
}

bool uses_any(const Index& index, const std::set<Var>& vars) {
  return std::ranges::any_of(vars, [&](Var var) { return index.uses(var); });
}

/// Empty if index analysis cannot follow the position.
std::optional<Index> followed(const Expr& position, const Site& site) {
  const std::optional<Index> index = as_index(position);
  return index && !uses_any(*index, site.from_data) ? index : std::nullopt;
}

}  // namespace

Stmt Prelude::before(const Stmt& use) const {
  Stmt all = block({block(statements), use});
  for (const TensorId local : std::views::reverse(locals)) all = make_stmt(Allocate{local, all});
  return all;
}

Expr evaluate(const Expr& expr, const Site& site, Prelude& prelude, Assembly& assembly) {
  if (slot_of(expr)) return evaluate_slot(expr, site, prelude, assembly);
  if (expr->operands.empty()) {
    return map_indices(expr,
                       [&](const Index& index) { return assembly.translate(index, site.vars); });
  }
  if (outcome_that_evaluates(expr->op, 1)) return evaluate_choice(expr, site, prelude, assembly);
  std::vector<Expr> operands;
  for (const Expr& operand : expr->operands)
    operands.push_back(evaluate(operand, site, prelude, assembly));
  return with_operands(expr, std::move(operands));
}

Expr evaluate_condition(const Expr& condition, const Site& site, Prelude& prelude,
                        Assembly& assembly) {
  Expr evaluated = evaluate(condition, site, prelude, assembly);
  const std::optional<Number> known = constant_value(evaluated);
  return known ? constant_of(*known) : evaluated;
}

Expr evaluate_position(const Value& value, const Site& site, Prelude& prelude, Assembly& assembly) {
  if (value.typed.index) {
    return index_value(Type::int64(), assembly.translate(*value.typed.index, site.vars));
  }
  Expr number = evaluate(value.typed.expr, site, prelude, assembly);
  // What an int64 cannot hold must not wrap round to a position that exists.
  const Type type = number->type;
  if (!typing::fits({number}, Type::int64())) {
    number = binary(Op::Min, number, cast(type, integer_constant(Type::int64(), INT64_MAX)));
    if (type.is_signed())
      number = binary(Op::Max, number, cast(type, integer_constant(Type::int64(), INT64_MIN)));
  }
  const std::optional<Number> known = constant_value(number);
  if (known && known->raw() > INT64_MIN)
    return index_value(Type::int64(), static_cast<int64_t>(known->raw()));
  return cast(Type::int64(), number);
}

Expr access(const Element& element, std::string_view verb, const Place& place, const Site& site,
            Prelude& prelude, Assembly& assembly) {
  std::vector<Expr> positions;
  for (const Value& subscript : element.subscripts) {
    positions.push_back(evaluate_position(subscript, site, prelude, assembly));
  }
  const TensorId id = assembly.latest(element.tensor);
  const Tensor& tensor = assembly.program.tensor(id);

  std::vector<Index> indices;
  bool settled = true;
  const auto rule_out = [&](const Index& excess, std::string_view where, size_t d) {
    for (const Hazard& hazard : site.reach.hazards(excess)) {
      const std::string overrun = fmt::format("{} {} of `{}`, at {} in dimension {}", verb, where,
                                              tensor.name, quoted(element.subscripts[d]), d);
      if (!hazard.certain) {
        settled = false;
      } else if (hazard.slack) {
        assembly.require(*hazard.slack, fmt::format("{} {}", to_string(place), overrun));
      } else {
        throw EarlierError(
            place,
            fmt::format("this {}: narrow the shape, or guard it with `select` or `if_`", overrun));
      }
    }
  };
  for (size_t d = 0; d < positions.size(); ++d) {
    const std::optional<Index> index = followed(positions[d], site);
    if (!index) continue;
    indices.push_back(*index);
    rule_out(-*index - 1, "before the start", d);
    rule_out(*index - tensor.shape[d], "past the end", d);
  }
  if (settled && indices.size() == positions.size())
    return load(tensor.type, id, std::move(indices));
  return gather(tensor.type, id, std::move(positions));
}

Stmt counted_loop(const Counter& counter, const Site& site, Assembly& assembly,
                  const std::function<Stmt(const Site&)>& body) {
  Prelude prelude;
  const Expr first = evaluate_position(counter.begin, site, prelude, assembly);
  const Expr last = evaluate_position(counter.end, site, prelude, assembly);
  const Var var = assembly.add_counter(counter);

  Site inner = site.with_counter(counter.var, var);
  if (followed(first, site) && followed(last, site)) {
    inner.reach = inner.reach.within(var, *as_index(first), *as_index(last));
    return prelude.before(serial_loop(var, *as_index(first), *as_index(last), body(inner)));
  }
  inner.from_data.insert(var);
  const Var begin = assembly.add_counter(counter, ".begin");
  const Var end = assembly.add_counter(counter, ".end");
  const Stmt loop = serial_loop(var, begin, end, body(inner.sometimes()));
  return prelude.before(make_stmt(Bind{begin, first, make_stmt(Bind{end, last, loop})}));
}

Expr load_scalar(TensorId tensor, const Program& program) {
  return load(program.tensor(tensor).type, tensor, {});
}

}  // namespace strop::builder
