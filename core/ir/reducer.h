#pragma once

#include <optional>
#include <vector>

#include "core/ir/expr.h"

namespace strop {

/// How a reduction folds inputs into its accumulators. The rules read Arguments and constants
/// alone.
struct Reducer {
  std::vector<Expr> identities;  ///< What each accumulator starts from.
  std::vector<Expr> step;        ///< The next values, of the accumulators and then the inputs.

  /// The same, of two sets of accumulators. Having one promises that the order and the grouping of
  /// the inputs do not matter, and that merging with the identities changes nothing. Without it,
  /// the inputs are taken in row-major order.
  std::vector<Expr> merge;

  bool is_ordered() const { return merge.empty(); }
};

/// One accumulator, and Add, Mul, Min or Max as both the step and the merge.
Reducer plain_reducer(Op combine, Type type);

/// The operation of a reducer that `plain_reducer` could have made.
std::optional<Op> plain_operation(const Reducer& reducer);

/// A step or a merge, with `accumulators` and then `others` in the places of its Arguments.
std::vector<Expr> apply_rule(const std::vector<Expr>& rule, const std::vector<Expr>& accumulators,
                             const std::vector<Expr>& others);

/// Replaces the expressions of all the rules.
Reducer map_expressions(Reducer reducer, const std::function<Expr(const Expr&)>& map);

}  // namespace strop
