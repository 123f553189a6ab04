#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/ir/index.h"

namespace strop {

/// Inclusive bounds. An end that is absent is unbounded.
struct Interval {
  std::optional<int64_t> low;
  std::optional<int64_t> high;
};

/// What is known about variables at one place in a program, as constant bounds on sums of atoms.
/// Every answer is sound and none is complete: what cannot be proved in a fixed number of steps
/// keeps its guard.
class Facts {
 public:
  /// Records that `index >= 0`.
  void assume(const Index& index);

  /// Records that `begin <= var < end`.
  void assume_range(Var var, const Index& begin, const Index& end);

  Interval bounds(const Index& index) const;

  /// Whether `index >= 0` follows.
  bool proves(const Index& index) const;

  /// An index of the same value wherever the facts hold, without the decided `min`, `/` and `%`.
  Index simplify(const Index& index) const;

 private:
  /// Each key has no constant, coprime coefficients and a positive first one.
  std::map<Index, Interval> known_;
};

/// Indices that are all non-negative exactly when `index` is, with `min` and `/` taken apart
/// unless there are very many.
std::vector<Index> conjuncts(const Index& index);

/// How many atoms an index has, at every depth. Whatever can double that keeps it within a limit.
int64_t count_atoms(const Index& index);

/// Inclusive symbolic bounds.
struct Range {
  Index low;
  Index high;
};

/// Bounds on `index` while each variable of `box` runs over its range, which must not be empty.
/// They are in the remaining variables, and exact when the index is affine. Empty where the sign
/// of a factor is needed and does not follow from `facts`.
std::optional<Range> range_over(const Index& index, const std::map<Var, Range>& box,
                                const Facts& facts);

}  // namespace strop
