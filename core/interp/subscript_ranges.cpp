#include "core/interp/subscript_ranges.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/ir/facts.h"
#include "core/support/integers.h"

namespace strop {
namespace {

/// Beyond any subscript, and safe to add to one.
constexpr int64_t kLargestOffset = int64_t{1} << 60;

using Bounds = std::pair<int64_t, int64_t>;

/// The values that are in `range` after adding any offset within the bounds.
SubscriptRange before_adding(SubscriptRange range, Bounds offset) {
  return {range.low - offset.first, range.high - offset.second, range.bounds_loop};
}

SubscriptRange before_multiplying(SubscriptRange range, int64_t factor) {
  if (factor < 0) std::swap(range.low, range.high);
  return {ceil_div(range.low, factor), floor_div(range.high, factor), range.bounds_loop};
}

/// Pushes the range of each Gather's subscripts back to the tensors that they come from.
class RangeFinder {
 public:
  explicit RangeFinder(const Program& program) : program_(program) {
    for (const Stage& stage : program.stages) survey(stage);
  }

  std::map<TensorId, SubscriptRange> run() {
    for (const Stage& stage : program_.stages) {
      for (const Expr& expr : expressions(stage)) {
        visit(expr, [&](const Expr& node) {
          if (node->op == Op::Gather) confine_subscripts(*node);
        });
      }
    }
    return ranges_;
  }

 private:
  void survey(const Stage& stage) {
    for (const Axis& axis : all_axes(stage)) box_[axis.var] = {0, max(axis.extent - 1, 0)};
    if (stage.is_map()) sources_[stage.id()] = stage.values;
    if (!stage.effect) return;
    for (size_t i = 0; i < stage.results.size(); ++i) {
      if (const auto earlier = stage.effect->earlier[i]) earlier_[stage.results[i]] = *earlier;
    }
    visit(stage.effect->body, [&](const Stmt& stmt) {
      if (const auto* binding = as<Bind>(stmt)) bindings_[binding->var] = binding->value;
      if (const auto* assign = as<Assign>(stmt)) {
        sources_[assign->place->tensor].push_back(assign->value);
      }
      const auto* loop = as<For>(stmt);
      if (loop == nullptr) return;
      if (loop->begin.as_constant() && loop->end.as_constant()) {
        box_[loop->var] = {loop->begin, max(loop->end - 1, loop->begin)};
      } else {
        open_loops_[loop->var] = loop;
      }
    });
  }

  void confine_subscripts(const ExprNode& gather) {
    const std::vector<int64_t> shape = constant_shape(program_.tensor(gather.tensor));
    for (size_t i = 0; i < shape.size(); ++i) confine(gather.operands[i], {0, shape[i] - 1});
  }

  std::optional<Bounds> bounds(const Index& index) const {
    const std::optional<Range> range = range_over(index, box_, {});
    if (!range || !range->low.as_constant() || !range->high.as_constant()) return std::nullopt;
    return Bounds(range->low.constant(), range->high.constant());
  }

  /// Of a whole number that does not depend on data.
  std::optional<Bounds> bounds(const Expr& expr) const {
    if (!expr->type.is_integer()) return std::nullopt;
    if (expr->op == Op::Cast) return bounds(expr->operands[0]);
    if (expr->op == Op::IndexValue) return bounds(expr->indices[0]);
    const bool is_modest = expr->integer > -kLargestOffset && expr->integer < kLargestOffset;
    if (expr->op == Op::Constant && is_modest) return Bounds(expr->integer, expr->integer);
    return std::nullopt;
  }

  void confine(const Expr& expr, SubscriptRange range) {
    if (std::max(std::abs(range.low), std::abs(range.high)) > kLargestOffset) return;
    switch (expr->op) {
      case Op::Load:
      case Op::Gather: return confine(expr->tensor, range);
      case Op::IndexValue: return confine(expr->indices[0], range);
      case Op::Cast: return confine(expr->operands[0], range);
      case Op::Neg: return confine(expr->operands[0], before_multiplying(range, -1));
      case Op::Select: confine(expr->operands[1], range); return confine(expr->operands[2], range);
      case Op::Add:
      case Op::Sub:
      case Op::Mul: return confine_arithmetic(*expr, range);
      default: return;
    }
  }

  void confine_arithmetic(const ExprNode& node, SubscriptRange range) {
    for (const size_t side : {0, 1}) {
      const Expr& operand = node.operands[side];
      const std::optional<Bounds> other = bounds(node.operands[1 - side]);
      if (!other) continue;
      const auto [least, most] = *other;
      if (node.op == Op::Add) {
        confine(operand, before_adding(range, *other));
      } else if (node.op == Op::Mul) {
        if (least == most && least != 0) confine(operand, before_multiplying(range, least));
      } else if (side == 0) {
        confine(operand, before_adding(range, {-most, -least}));
      } else {
        confine(operand, before_multiplying(before_adding(range, *other), -1));
      }
    }
  }

  void confine(const Index& index, SubscriptRange range) {
    for (const Var var : variables(index)) {
      const auto loop = open_loops_.find(var);
      if (loop == open_loops_.end()) continue;
      if (index.stride(var) != 1) return;
      // An end lies one past the last subscript, and so may the start of an empty loop.
      const SubscriptRange ends{range.low, range.high + 1, true};
      confine(substitute(index, {{var, loop->second->begin}}), ends);
      return confine(substitute(index, {{var, loop->second->end}}), ends);
    }
    for (const Var var : variables(index)) {
      const int64_t stride = index.stride(var).value_or(0);
      if (!bindings_.contains(var) || stride == 0) continue;
      if (const std::optional<Bounds> rest = bounds(substitute(index, {{var, 0}}))) {
        confine(bindings_.at(var), before_multiplying(before_adding(range, *rest), stride));
      }
    }
  }

  void confine(TensorId tensor, SubscriptRange range) {
    const auto [entry, is_new] = ranges_.try_emplace(tensor, range);
    SubscriptRange& known = entry->second;
    const bool is_news = is_new || range.low > known.low || range.high < known.high ||
                         (range.bounds_loop && !known.bounds_loop);
    // A counter is assigned from itself, which would narrow its range for ever.
    if (!is_news || !visiting_.insert(tensor).second) return;
    known = {std::max(known.low, range.low), std::min(known.high, range.high),
             known.bounds_loop || range.bounds_loop};
    for (const Expr& source : sources_[tensor]) confine(source, known);
    if (earlier_.contains(tensor)) confine(earlier_.at(tensor), known);
    visiting_.erase(tensor);
  }

  const Program& program_;
  std::map<Var, Range> box_;  ///< The axes, and the loops of constant bounds.
  std::map<Var, const For*> open_loops_;
  std::map<Var, Expr> bindings_;
  std::map<TensorId, std::vector<Expr>> sources_;  ///< The values that a tensor is given.
  std::map<TensorId, TensorId> earlier_;
  std::set<TensorId> visiting_;
  std::map<TensorId, SubscriptRange> ranges_;
};

}  // namespace

std::map<TensorId, SubscriptRange> find_subscript_ranges(const Program& program) {
  return RangeFinder(program).run();
}

}  // namespace strop
