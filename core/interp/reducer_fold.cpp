#include "core/interp/reducer_fold.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/interp/rounding.h"

namespace strop::interp {
namespace {

constexpr size_t kLanes = 32;

/// For the orders that were not tried, over the worst of those that were.
constexpr double kOrderMargin = 2;

/// A fold whose every step is off by its whole bound, either way at random, strays over twice as
/// far as a kernel does. A kernel passes this multiple of the worst of so many but once in 10⁹.
constexpr int kShakenFolds = 8;
constexpr double kShakeMargin = 8;

/// With fewer terms, the rigorous bound is the tighter one.
constexpr size_t kFewestForStatistics = 64;

bool has_float_arithmetic(const Expr& expr) {
  const bool rounds =
      expr->op == Op::Add || expr->op == Op::Sub || expr->op == Op::Mul || expr->op == Op::Div;
  return (rounds && expr->type.is_float()) ||
         std::ranges::any_of(expr->operands, has_float_arithmetic);
}

bool is_small_whole_number(Type type, double value) {
  return std::abs(value) <= format_of(type).exact_integers / 2 && std::trunc(value) == value;
}

void move_by(Estimate& value, double errors) {
  if (value.is_bounded()) value = {.real = value.real + (errors * value.error)};
}

void leave(Estimate& /*value*/) {}
void forget_error(Estimate& value) { move_by(value, 0); }

}  // namespace

ReducerFold::ReducerFold(Evaluator& evaluator, const Stage& stage, SumBound bound)
    : evaluator_(evaluator),
      stage_(stage),
      reducer_(stage.reduction.value().reducer),
      bound_(bound),
      rounds_(reducer_.identities.size()),
      identities_(reducer_.identities.size()) {
  evaluator.apply(reducer_.identities, {}, identities_);
  in_order_ = identities_;
  if (reducer_.is_ordered()) return;
  for (size_t i = 0; i < rounds_.size(); ++i) {
    rounds_[i] = type(i).is_float() && (has_float_arithmetic(reducer_.step[i]) ||
                                        has_float_arithmetic(reducer_.merge[i]));
  }
  const auto is_float = [](const Expr& expr) { return expr->type.is_float(); };
  keeps_inputs_ = std::ranges::any_of(stage.values, is_float) ||
                  std::ranges::any_of(reducer_.identities, is_float);
}

void ReducerFold::include(std::span<const Estimate> inputs) {
  combine(reducer_.step, in_order_, inputs);
  if (!keeps_inputs_) return;
  ++count_;
  for (const Estimate& input : inputs) {
    inputs_.push_back(input);
    all_ordinary_ = all_ordinary_ && std::isfinite(input.real) && input.is_bounded();
  }
}

std::vector<Estimate> ReducerFold::result() {
  const bool only_selects = std::ranges::count(rounds_, true) == 0;
  if (count_ == 0 || (only_selects && all_ordinary_)) return in_order_;

  const int64_t uncertain_before = evaluator_.uncertain_comparisons();
  State result = bound_rigorously();
  // Statistics see small causes with small effects, and not a choice that may go the other way.
  const bool is_smooth = all_ordinary_ && evaluator_.uncertain_comparisons() == uncertain_before;
  if (bound_ == SumBound::Rigorous || !is_smooth || count_ < kFewestForStatistics) return result;

  const std::vector<double> errors = bound_statistically();
  for (size_t i = 0; i < result.size(); ++i) {
    if (rounds_[i] && type(i) == Type::float32() && std::isfinite(result[i].real)) {
      result[i].error = std::min(result[i].error, errors[i]);
    }
  }
  return result;
}

std::span<const Estimate> ReducerFold::inputs(size_t position) const {
  const size_t width = stage_.values.size();
  return std::span(inputs_).subspan(position * width, width);
}

void ReducerFold::combine(const std::vector<Expr>& rule, State& state,
                          std::span<const Estimate> others) {
  arguments_.assign(state.begin(), state.end());
  arguments_.insert(arguments_.end(), others.begin(), others.end());
  evaluator_.apply(rule, arguments_, state);
  for (size_t i = 0; i < state.size(); ++i) {
    // Anything but a small whole number is exact by luck, which another order may not have.
    Estimate& value = state[i];
    if (rounds_[i] && value.is_exact() && std::isfinite(value.real) &&
        !is_small_whole_number(type(i), value.real)) {
      value = after_roundings(type(i), value, 1);
    }
  }
}

void ReducerFold::adjust_floats(State& state, const Adjustment& adjust) const {
  for (size_t i = 0; i < state.size(); ++i) {
    if (type(i).is_float()) adjust(state[i]);
  }
}

/// Backward, and sorted each way. That gives the largest partial sums, rescales a running maximum
/// at every step, and puts NaNs and infinities both first and last.
std::vector<ReducerFold::Order> ReducerFold::other_orders() const {
  Order order(count_);
  std::iota(order.begin(), order.end(), 0);
  std::vector<Order> orders{{order.rbegin(), order.rend()}};

  const auto is_float = [](const Expr& value) { return value->type.is_float(); };
  for (size_t key = 0; key < stage_.values.size(); ++key) {
    if (!is_float(stage_.values[key]) && std::ranges::any_of(stage_.values, is_float)) continue;
    std::ranges::sort(order, {}, [&](size_t position) {
      const double value = inputs(position)[key].real;
      return std::pair(std::isnan(value), std::isnan(value) ? 0 : value);
    });
    orders.push_back(order);
    orders.emplace_back(order.rbegin(), order.rend());
    if (all_ordinary_) break;
  }
  return orders;
}

ReducerFold::State ReducerFold::fold(const Order& order) {
  State state = identities_;
  for (const size_t position : order) combine(reducer_.step, state, inputs(position));
  return state;
}

/// As a vector loop does, with lanes that are left empty if the inputs are few.
ReducerFold::State ReducerFold::fold_in_lanes(const Adjustment& after_step) {
  State total = identities_;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    State partial = identities_;
    for (size_t position = lane; position < count_; position += kLanes) {
      combine(reducer_.step, partial, inputs(position));
      adjust_floats(partial, after_step);
    }
    combine(reducer_.merge, total, partial);
  }
  return total;
}

ReducerFold::State ReducerFold::fold_adjusted(const Adjustment& on_input,
                                              const Adjustment& after_step) {
  State state = identities_;
  std::vector<Estimate> adjusted;
  for (size_t position = 0; position < count_; ++position) {
    adjusted.assign(inputs(position).begin(), inputs(position).end());
    for (size_t i = 0; i < adjusted.size(); ++i) {
      if (stage_.values[i]->type.is_float()) on_input(adjusted[i]);
    }
    combine(reducer_.step, state, adjusted);
    adjust_floats(state, after_step);
  }
  return state;
}

/// An order with another answer does not widen the bound: a merge that breaks its promise must fail
/// the schedules that rely on it. Only NaNs, infinities and overflow are excused.
ReducerFold::State ReducerFold::bound_rigorously() {
  State result = in_order_;
  const auto cover = [&](const State& other, bool may_overflow) {
    for (size_t i = 0; i < result.size(); ++i) {
      const bool overflowed = !std::isfinite(other[i].real) || !std::isfinite(result[i].real);
      if (distance(type(i), in_order_[i], other[i]) <= in_order_[i].error + other[i].error) {
        result[i].error = std::max(result[i].error, other[i].error);
      } else if (!all_ordinary_ || (may_overflow && overflowed)) {
        result[i].error = Estimate::kUnbounded;
      }
    }
  };
  for (const Order& order : other_orders()) cover(fold(order), true);
  cover(fold_in_lanes(leave), false);
  for (size_t i = 0; i < result.size(); ++i) {
    if (rounds_[i]) result[i].error *= kOrderMargin;
  }
  return result;
}

/// Carried bounds grow with the number of terms, or faster where errors that cancel are added up.
/// So this makes the errors happen, and measures what comes of them.
std::vector<double> ReducerFold::bound_statistically() {
  std::vector<double> errors(in_order_.size());
  const auto add_worst = [&](double margin, const std::vector<State>& states) {
    for (size_t i = 0; i < errors.size(); ++i) {
      double worst = 0;
      for (const State& state : states) {
        worst = std::max(worst, distance(type(i), in_order_[i], state[i]) + state[i].error);
      }
      errors[i] += margin * worst;
    }
  };

  std::minstd_rand random;
  const auto shake = [&](Estimate& value) { move_by(value, (random() & 0x100) != 0 ? 1 : -1); };
  std::vector<State> shaken(kShakenFolds);
  for (State& state : shaken) state = fold_adjusted(leave, shake);
  add_worst(kShakeMargin, shaken);

  // Roundings are not independent where terms repeat, and a serial loop suffers most from that.
  const auto round = [](Estimate& value) { value = {.real = static_cast<float>(value.real)}; };
  add_worst(4, {fold_adjusted(leave, round)});

  // Nor are the inputs' errors, where they share an inexact offset or factor.
  if (!std::ranges::all_of(inputs_, &Estimate::is_exact)) {
    const auto shift = [](Estimate& value) { move_by(value, 1); };
    const auto stretch = [](Estimate& value) { move_by(value, std::copysign(1.0, value.real)); };
    add_worst(kOrderMargin,
              {fold_adjusted(shift, forget_error), fold_adjusted(stretch, forget_error)});
  }

  add_worst(kOrderMargin, {fold_in_lanes(forget_error)});  // The roundings of the merges.
  return errors;
}

}  // namespace strop::interp
