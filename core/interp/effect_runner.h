#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/interp/evaluator.h"

namespace strop::interp {

/// Runs the statements of one effect on estimates.
///
/// An axis is pinned if each result is only ever accessed at that axis, in one dimension. The
/// points that agree on the pinned axes make a slice, which shares no element with another and so
/// runs when one of its own is asked for. With no pinned axis, the whole effect is one slice.
///
/// Where a correct kernel may go either way, both ways run and their writes are joined. Where it
/// has too many ways, all that it could write becomes unbounded.
class EffectRunner {
 public:
  EffectRunner(Evaluator& evaluator, const Stage& stage);

  /// Runs whatever can still assign that element of a result.
  void settle(TensorId result, int64_t offset);

  void settle_all();

 private:
  using Element = std::pair<TensorId, int64_t>;
  using Values = std::map<Element, std::optional<Estimate>>;
  using Box = std::vector<std::pair<int64_t, int64_t>>;  ///< A half-open range for each dimension.

  void run_slice();
  void run(const Stmt& stmt);
  void run_for(const For& loop);
  void run_when(const When& branch);
  void run_while(const While& loop, const Stmt& stmt);
  void run_bind(const Bind& binding, const Stmt& stmt);
  void run_assign(const Assign& assign);

  void spend_budget();

  void write(Element element, const std::optional<Estimate>& value);
  Values try_out(const std::function<void()>& way);
  void fork(const std::function<void()>& likely, const std::function<void()>& other);
  void blur(TensorId tensor, const Box& box);
  void blur_writes(const Stmt& stmt);
  Box reach(const ExprNode& place);

  Evaluator& evaluator_;
  const Stage& stage_;
  std::vector<Axis> pinned_;
  std::vector<Axis> free_;
  std::map<TensorId, std::vector<size_t>> dimensions_;  ///< Of each pinned axis, in each result.
  std::vector<bool> settled_;                           ///< By slice.

  /// What was overwritten by the ways that are being tried, oldest first.
  std::vector<std::pair<Element, std::optional<Estimate>>> journal_;
  int ways_open_ = 0;

  /// What is known to be unbounded already. Data can ask for the same large box over and over.
  std::optional<std::pair<TensorId, Box>> last_blur_;

  int64_t statements_ = 0;
  int64_t budget_ = 0;
  int64_t deadline_;  ///< The count of statements at which a loop is taken to be endless.
};

}  // namespace strop::interp
