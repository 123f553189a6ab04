#include "core/interp/steering.h"

#include <algorithm>
#include <ranges>
#include <vector>

namespace strop {
namespace {

/// Follows values backward, to every tensor that they depend on.
class BackwardFlow {
 public:
  explicit BackwardFlow(bool from_subscripts) : from_subscripts_(from_subscripts) {}

  std::set<TensorId> run(const Program& program) {
    for (const Stage& stage : program.stages | std::views::reverse) {
      if (stage.effect) {
        follow_effect(stage);
        continue;
      }
      const bool is_marked =
          std::ranges::any_of(stage.results, [&](TensorId id) { return marked_.contains(id); });
      for (const Expr& expr : expressions(stage)) {
        if (is_marked) mark(expr);
        mark_subscripts(expr);
      }
    }
    return marked_;
  }

 private:
  void mark(const Expr& expr) {
    visit(expr, [&](const Expr& node) {
      if (is_access(node)) marked_.insert(node->tensor);
    });
  }

  /// Returns whether the expression has any that matter.
  bool mark_subscripts(const Expr& expr) {
    if (!from_subscripts_) return false;
    if (expr->op == Op::Gather) {
      for (const Expr& subscript : expr->operands) mark(subscript);
      return true;
    }
    bool found = false;
    for (const Expr& operand : expr->operands) found = mark_subscripts(operand) || found;
    const bool chooses = expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or;
    if (found && chooses) mark(expr->operands[0]);
    return found;
  }

  void follow_effect(const Stage& stage) {
    const Effect& effect = stage.effect.value();
    for (size_t before = SIZE_MAX; before != marked_.size();) {
      before = marked_.size();
      follow(effect.body);
    }
    for (size_t i = 0; i < stage.results.size(); ++i) {
      if (marked_.contains(stage.results[i]) && effect.earlier[i]) {
        marked_.insert(*effect.earlier[i]);
      }
    }
  }

  /// Returns whether it matters that the statement runs.
  bool follow(const Stmt& stmt) {
    const auto* assign = as<Assign>(stmt);
    bool steers = as<While>(stmt) != nullptr || as<Bind>(stmt) != nullptr ||
                  (assign != nullptr && marked_.contains(assign->place->tensor));
    for_each_child(stmt, [&](const Stmt& child) { steers = follow(child) || steers; });
    bool has_subscripts = false;
    for (const Expr& expr : own_expressions(stmt)) {
      if (steers) mark(expr);
      has_subscripts = mark_subscripts(expr) || has_subscripts;
    }
    return steers || has_subscripts;
  }

  bool from_subscripts_;
  std::set<TensorId> marked_;
};

}  // namespace

Steering find_steering(const Program& program) {
  return {.loops = BackwardFlow(false).run(program), .all = BackwardFlow(true).run(program)};
}

}  // namespace strop
