#include "core/interp/check_data.h"

#include <algorithm>

#include "core/interp/effect_runner.h"

namespace strop::interp {
namespace {

bool can_fail(const Stage& stage) {
  bool found = std::ranges::any_of(expressions(stage), has_gather);
  if (stage.effect) {
    visit(stage.effect->body, [&](const Stmt& stmt) {
      found = found || as<While>(stmt) != nullptr || as<Bind>(stmt) != nullptr;
    });
  }
  return found;
}

/// Whether a subscript can be out of range in the middle of the axis, and at neither end.
bool can_fail_inside(const Expr& expr, Var axis) {
  if (!has_gather(expr)) return false;
  const bool chooses = expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or;
  if (chooses && uses(expr->operands[0], axis)) return true;
  return std::ranges::any_of(expr->operands, [&](const Expr& operand) {
    if (expr->op != Op::Gather) return can_fail_inside(operand, axis);
    const std::optional<Index> index = as_index(operand);
    return index ? !index->stride(axis) : uses(operand, axis);
  });
}

/// Evaluates the Gathers of `expr`, and little else.
void probe(Evaluator& evaluator, const Expr& expr) {
  if (expr->op == Op::Gather) {
    evaluator.locate(*expr, "read");
  } else if (expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or) {
    if (has_gather(expr)) evaluator.evaluate(*expr);
  } else {
    for (const Expr& operand : expr->operands) probe(evaluator, operand);
  }
}

/// Probes at every point that can differ, which for a look-up of rows is one or two in each row.
void probe_all(Evaluator& evaluator, const Expr& expr, const std::vector<Axis>& axes) {
  std::vector<Axis> whole;
  std::vector<Axis> ends_only;
  for (const Axis& axis : axes) {
    (can_fail_inside(expr, axis.var) ? whole : ends_only).push_back(axis);
  }
  const auto probe_corners = [&](const auto& self, size_t depth) -> void {
    if (depth == ends_only.size()) {
      return evaluator.for_each_point(whole, [&] { probe(evaluator, expr); });
    }
    const auto& [var, extent] = ends_only[depth];
    const int64_t last = evaluator.value_of(extent) - 1;
    for (int64_t position = 0; position <= last; position += std::max<int64_t>(last, 1)) {
      evaluator.variable(var) = position;
      self(self, depth + 1);
    }
  };
  if (has_gather(expr)) probe_corners(probe_corners, 0);
}

}  // namespace

void check_data(Evaluator& evaluator) {
  for (const Stage& stage : evaluator.program().stages) {
    if (!can_fail(stage)) continue;
    if (stage.effect) {
      evaluator.runner(stage).settle_all();
      continue;
    }
    const auto inside = evaluator.enter(stage);
    if (stage.reduction && stage.reduction->start) {
      probe_all(evaluator, stage.reduction->start, stage.axes);
    }
    for (const Expr& value : stage.values) probe_all(evaluator, value, all_axes(stage));
  }
}

}  // namespace strop::interp
