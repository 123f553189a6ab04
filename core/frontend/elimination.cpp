#include "core/frontend/elimination.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace strop {
namespace {

/// Each elimination can square the count. Dropping the surplus only widens the shadow.
constexpr size_t kMostConstraints = 200;

/// The same constraint with coprime coefficients, which rounds its constant down.
Index tighten(const Index& constraint) {
  int64_t common = 0;
  for (const Index::Term& term : constraint.terms()) common = std::gcd(common, term.coefficient);
  return common > 1 ? floor_div(constraint, common) : constraint;
}

/// `scale * variable` is at least, or at most, `limit`.
struct Bound {
  Index limit;
  int64_t scale = 1;
};

class Eliminator {
 public:
  Eliminator(const std::vector<Var>& variables, const Facts& facts)
      : variables_(variables), facts_(facts) {}

  void add(const Index& constraint) {
    for (const Index& part : conjuncts(constraint)) {
      if (facts_.proves(part)) continue;
      if (constraints_.size() < kMostConstraints) {
        constraints_.insert(tighten(part));
      } else {
        exact_ = false;
      }
    }
  }

  void eliminate(Var var) {
    const Facts context = assuming_constraints();
    std::vector<Bound> lower;
    std::vector<Bound> upper;
    Constraints curved;
    for (const Index& constraint : std::exchange(constraints_, {})) {
      const std::optional<int64_t> stride = constraint.stride(var);
      if (!stride) {
        curved.push_back(constraint);
      } else if (*stride == 0) {
        constraints_.insert(constraint);
      } else if (*stride > 0) {
        lower.push_back({(Index(var) * *stride) - constraint, *stride});
      } else {
        upper.push_back({constraint - (Index(var) * *stride), -*stride});
      }
    }
    for (const Bound& low : lower) {
      for (const Bound& high : upper) add(room_between(low, high));
    }
    for (const Index& constraint : curved) relax(constraint, var, lower, upper, context);
  }

  std::optional<Shadow> shadow() const {
    Shadow result{.exact = exact_};
    Facts so_far = facts_;
    for (const Index& constraint : constraints_) {
      if (so_far.proves(-constraint - 1)) return std::nullopt;
      if (so_far.proves(constraint)) continue;
      result.constraints.push_back(constraint);
      so_far.assume(constraint);
    }
    const auto refuted = [&](const Index& constraint) { return so_far.proves(-constraint - 1); };
    if (std::ranges::any_of(result.constraints, refuted)) return std::nullopt;
    return result;
  }

 private:
  Facts assuming_constraints() const {
    Facts facts = facts_;
    for (const Index& constraint : constraints_) facts.assume(constraint);
    return facts;
  }

  bool is_settled(const Index& index) const {
    return std::ranges::none_of(variables_, [&](Var var) { return index.uses(var); });
  }

  /// Non-negative if an integer lies between the bounds.
  Index room_between(const Bound& low, const Bound& high) {
    // Rounding a bound is exact, but would hide from later steps any variable inside it.
    if (low.scale == 1 || is_settled(low.limit)) {
      return high.limit - (ceil_div(low.limit, low.scale) * high.scale);
    }
    if (high.scale == 1 || is_settled(high.limit)) {
      return (floor_div(high.limit, high.scale) * low.scale) - low.limit;
    }
    exact_ = false;
    return (high.limit * low.scale) - (low.limit * high.scale);
  }

  /// Replaces a constraint that is not affine in `var` by the most it can be over var's range.
  void relax(const Index& constraint, Var var, const std::vector<Bound>& lower,
             const std::vector<Bound>& upper, const Facts& context) {
    exact_ = false;
    for (const Bound& low : lower) {
      for (const Bound& high : upper) {
        const Range values{ceil_div(low.limit, low.scale), floor_div(high.limit, high.scale)};
        if (const auto range = range_over(constraint, {{var, values}}, context)) add(range->high);
      }
    }
  }

  const std::vector<Var>& variables_;
  const Facts& facts_;
  std::set<Index> constraints_;
  bool exact_ = true;
};

}  // namespace

std::optional<Shadow> eliminate(const Constraints& constraints, const std::vector<Var>& variables,
                                const Facts& facts) {
  Eliminator eliminator(variables, facts);
  for (const Index& constraint : constraints) eliminator.add(constraint);
  for (const Var var : variables) eliminator.eliminate(var);
  return eliminator.shadow();
}

}  // namespace strop
