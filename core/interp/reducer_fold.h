#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/interp/evaluator.h"

namespace strop::interp {

/// Folds with any reducer. The result is that of row-major order.
///
/// If the reducer has a merge, the bound also covers the other orders and groupings. No formula
/// does that for any rule, so it is taken from folding again in the orders that round worst.
class ReducerFold {
 public:
  ReducerFold(Evaluator& evaluator, const Stage& stage, SumBound bound);
  void include(std::span<const Estimate> inputs);
  std::vector<Estimate> result();

 private:
  using State = std::vector<Estimate>;  ///< A value for each accumulator.
  using Order = std::vector<size_t>;    ///< Positions of inputs.
  using Adjustment = std::function<void(Estimate&)>;

  Type type(size_t accumulator) const { return reducer_.identities[accumulator]->type; }
  std::span<const Estimate> inputs(size_t position) const;
  void combine(const std::vector<Expr>& rule, State& state, std::span<const Estimate> others);
  void adjust_floats(State& state, const Adjustment& adjust) const;

  std::vector<Order> other_orders() const;
  State fold(const Order& order);
  State fold_in_lanes(const Adjustment& after_step);
  State fold_adjusted(const Adjustment& on_input, const Adjustment& after_step);

  State bound_rigorously();
  std::vector<double> bound_statistically();

  Evaluator& evaluator_;
  const Stage& stage_;
  const Reducer& reducer_;
  SumBound bound_;
  std::vector<bool> rounds_;  ///< By accumulator: whether the order can change its roundings.
  bool keeps_inputs_ = false;
  State identities_;
  State in_order_;
  std::vector<Estimate> inputs_;
  size_t count_ = 0;
  bool all_ordinary_ = true;  ///< Every input so far is finite and bounded.
  std::vector<Estimate> arguments_;
};

}  // namespace strop::interp
