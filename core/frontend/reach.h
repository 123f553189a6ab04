#pragma once

#include <optional>
#include <vector>

#include "core/frontend/elimination.h"
#include "core/ir/expr.h"
#include "core/ir/facts.h"

namespace strop {

/// Something that must not happen, and that could not be ruled out for all sizes.
struct Hazard {
  /// It cannot happen while this is non-negative. Empty if no sizes with any point to reach do
  /// that.
  std::optional<Index> slack;

  /// Whether it is also sure to happen otherwise.
  bool certain = false;
};

/// The values of the indices at which some place in a kernel is reached, or more of them.
class Reach {
 public:
  explicit Reach(const Facts& sizes) : sizes_(sizes), in_ranges_(sizes) {}

  /// Inside a loop, whose bounds are in the sizes and the variables of the loops around it.
  Reach within(Var var, const Index& begin, const Index& end) const;

  /// Where the bool `condition` has that value.
  Reach assuming(const Expr& condition, bool outcome) const;

  /// Where something that cannot be known beforehand may keep the place from being reached.
  Reach sometimes() const;

  /// The ways in which `excess` may be non-negative there.
  std::vector<Hazard> hazards(const Index& excess) const;

 private:
  void assume(const Expr& condition, bool outcome);
  std::optional<Hazard> hazard(const Index& excess, const Constraints& conditions) const;

  Facts sizes_;
  std::vector<Var> variables_;
  Constraints ranges_;
  Facts in_ranges_;                                   ///< What holds if the loops have any point.
  std::vector<Constraints> cases_ = {Constraints()};  ///< At least one of them holds.
  bool exact_ = true;                                 ///< Whether each point is really reached.
};

/// If an operation evaluates that operand only for one value of its first: that value.
std::optional<bool> outcome_that_evaluates(Op op, size_t operand);

}  // namespace strop
