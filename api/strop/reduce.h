#pragma once

#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "strop/callable.h"
#include "strop/error.h"
#include "strop/expr.h"
#include "strop/type.h"

namespace strop::dsl {

/// An index that a reduction runs over. `Builder::reduce_axis` makes one, for any number of uses.
class Axis : public Expr {
 private:
  friend struct api::Language;
  explicit Axis(Expr index) : Expr(std::move(index)) {}
};

/// From `begin` up to `end`, which is left out. They may depend on indices and on data.
struct Range {
  Expr begin;
  Expr end;
};

/// One axis, or several with the outermost first.
class Axes {
 public:
  Axes(const Axis& axis) : list_{axis} {}
  Axes(std::initializer_list<Axis> axes) : list_(axes) {}
  Axes(std::vector<Axis> axes) : list_(std::move(axes)) {}

 private:
  friend struct api::Language;
  std::vector<Axis> list_;
};

// A reduction may stand anywhere in an expression. Over no values it gives its identity.

// These accumulate in `type`, by default that of the value, or int32 for a bool.
Expr sum(const Operand& value, const Axes& axes, std::optional<Type> type = std::nullopt);
Expr prod(const Operand& value, const Axes& axes, std::optional<Type> type = std::nullopt);

Expr reduce_min(const Operand& value, const Axes& axes);
Expr reduce_max(const Operand& value, const Axes& axes);

// The int32 index of the first extreme value, or of the first NaN. The identity is the highest
// int32.
Expr argmin(const Operand& value, const Axis& axis);
Expr argmax(const Operand& value, const Axis& axis);

/// A reduction of your own, with an accumulator for each identity, and of that identity's type.
///
/// A step takes the accumulators and then the inputs, and a merge takes two sets of accumulators.
/// Both return the next accumulators, as an Expr or a `std::vector<Expr>`, and use nothing but
/// their arguments and constants.
class Reducer {
 public:
  /// It takes its inputs in row-major order, so its loops cannot be reordered or split in parts.
  template <typename Step>
  Reducer(std::vector<Expr> identities, Step step, Where where = Where::current())
      : identities_(std::move(identities)), step_(detail::keep(std::move(step), where)) {}

  /// A merge promises that the order and the grouping of the inputs do not matter, and that merging
  /// with the identities changes nothing.
  template <typename Step, typename Merge>
    requires(!std::is_same_v<Merge, Where>)
  Reducer(std::vector<Expr> identities, Step step, Merge merge, Where where = Where::current())
      : Reducer(std::move(identities), std::move(step), where) {
    merge_ = detail::keep(std::move(merge), where);
  }

  /// One whose step is also its merge.
  template <typename Step>
  static Reducer commutative(std::vector<Expr> identities, Step step,
                             Where where = Where::current()) {
    return Reducer(std::move(identities), step, step, where);
  }

  /// The final accumulators.
  std::vector<Expr> operator()(const std::vector<Expr>& inputs, const Axes& axes,
                               Where where = Where::current()) const;
  template <typename = void>  // So that `{x}` is a list.
  std::vector<Expr> operator()(const Operand& input, const Axes& axes) const {
    return (*this)(std::vector<Expr>{input.expr}, axes, input.where);
  }

 private:
  std::vector<Expr> identities_;
  detail::Callable step_;
  std::optional<detail::Callable> merge_;
};

}  // namespace strop::dsl
