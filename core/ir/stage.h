#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "core/ir/reducer.h"
#include "core/ir/stmt.h"

namespace strop {

/// `var` runs over [0, extent). The extent is in size symbols, and never negative.
struct Axis {
  Var var{};
  Index extent;
};

/// Folds a stage's values over more axes.
struct Reduction {
  std::vector<Axis> axes;  ///< At least one.
  Reducer reducer;
  Expr start;  ///< For a plain reducer, in the stage's own axes. Null for the identity.
};

/// Statements that run for each point of the stage's axes, in row-major order.
///
/// They read and assign the stage's results in place, and the local tensors that they allocate.
/// No element is read before it has a value. Their loops are serial.
struct Effect {
  /// For each result, the tensor that it starts as a copy of. Without one, the statements must
  /// assign every element.
  std::vector<std::optional<TensorId>> earlier;
  Stmt body;
};

/// Defines every element of some tensors. Its axes belong to it alone and have distinct names.
///
/// A map has one value and one result. A reduction has a value for each input of its reducer and a
/// result for each accumulator. The axes of both are the dimensions of their results. An effect has
/// no values, and any axes.
struct Stage {
  std::vector<TensorId> results;
  std::vector<Axis> axes;
  std::vector<Expr> values;
  std::optional<Reduction> reduction;
  std::optional<Effect> effect;

  /// A stage goes by its first result.
  TensorId id() const { return results.front(); }
  bool is_map() const { return !reduction && !effect; }
  bool defines(TensorId tensor) const;
};

/// The stage's own axes, then those it reduces over.
std::vector<Axis> all_axes(const Stage& stage);

/// The subscripts of the element that a map or a reduction defines.
std::vector<Index> own_subscripts(const Stage& stage);

/// The stage's values, its reduction's start, and each expression of its statements.
std::vector<Expr> expressions(const Stage& stage);
Stage map_expressions(Stage stage, const std::function<Expr(const Expr&)>& map);

/// Replaces variables in the extents, the expressions and the statements.
Stage substitute(Stage stage, const Substitution& values);

/// The tensors that the stage's statements allocate.
std::set<TensorId> local_tensors(const Stage& stage);

/// The distinct Loads of tensors that are neither the stage's results nor its locals.
std::vector<Expr> loads(const Stage& stage);

/// The other tensors that the stage gathers from or starts as a copy of. No region bounds what it
/// needs of them.
std::set<TensorId> whole_reads(const Stage& stage);

/// The tensors of `loads` and of `whole_reads`.
std::set<TensorId> tensors_read(const Stage& stage);

/// An effect's axis is independent if every access to a result has that bare axis in one and the
/// same dimension. This gives a result for which that fails, if there is one.
std::optional<TensorId> dependence_along(const Stage& stage, Var axis);

}  // namespace strop
