#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/builder/assembly.h"

namespace strop::builder {

/// What must run before some expressions can be evaluated: the loops of reductions that could not
/// be stages.
struct Prelude {
  std::vector<TensorId> locals;
  std::vector<Stmt> statements;
  std::map<SlotId, std::vector<TensorId>> accumulators;

  /// The statements and then `use`, with the locals allocated.
  Stmt before(const Stmt& use) const;
};

/// An expression of the trace, as one of the program.
Expr evaluate(const Expr& expr, const Site& site, Prelude& prelude, Assembly& assembly);

/// The same for a bool, which is a Constant if its value is known.
Expr evaluate_condition(const Expr& condition, const Site& site, Prelude& prelude,
                        Assembly& assembly);

/// A Load where the element is sure to be in bounds, if need be by a requirement on the sizes, and
/// a Gather elsewhere. Throws EarlierError if it is sure to be out of bounds.
Expr access(const Element& element, std::string_view verb, const Place& place, const Site& site,
            Prelude& prelude, Assembly& assembly);

/// A subscript or a bound, as an int64 that is an IndexValue if it can be.
Expr evaluate_position(const Value& value, const Site& site, Prelude& prelude, Assembly& assembly);

/// A loop over the counter. `body` is given the site inside it.
Stmt counted_loop(const Counter& counter, const Site& site, Assembly& assembly,
                  const std::function<Stmt(const Site&)>& body);

/// Reads a tensor with no dimensions.
Expr load_scalar(TensorId tensor, const Program& program);

}  // namespace strop::builder
