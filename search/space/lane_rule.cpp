#include "search/space/lane_rule.h"

#include <algorithm>

#include "core/schedule/obstacles.h"
#include "core/support/integers.h"
#include "search/space/access.h"

namespace strop {
namespace {

/// How often the busiest statement runs, within a limit that keeps products in range.
int64_t inner_iterations(const Stmt& stmt) {
  constexpr int64_t kMost = 1 << 14;
  constexpr int64_t kTypicalTrips = 16;
  int64_t most = 1;
  for_each_child(stmt, [&](const Stmt& child) { most = std::max(most, inner_iterations(child)); });
  int64_t trips = as<While>(stmt) != nullptr ? kTypicalTrips : 1;
  if (const auto* loop = as<For>(stmt)) trips = std::min(estimate(loop->end - loop->begin), kMost);
  return std::min(most * trips, kMost);
}

/// The lanes to give an independent axis, or 1.
int64_t choose_lanes(const Draft& draft, const StageDraft& own, const Axis& axis) {
  const Stage& stage = own.stage();
  if (obstacle_to_lanes(draft.program, stage, axis.var)) return 1;
  const int64_t lanes = draft.target.lanes(own.lane_type());
  const int64_t most = ceil_div(estimate(axis.extent), lanes);
  const int64_t preferred = is_mostly_contiguous(draft.program, stage, axis.var) ? 2 : 0;
  return std::max<int64_t>(own.choose("vectors", capped({0, 1, 2, 4, 8}, most), preferred) * lanes,
                           1);
}

/// Written out, each tap of a short window has a guard that is mostly known beforehand.
void unroll_window(const StageDraft& own) {
  constexpr int64_t kMostTaps = 25;
  const std::vector<Axis>& window = own.stage().reduction->axes;
  const int64_t taps = iterations(window);
  if (taps > kMostTaps || !std::ranges::all_of(window, has_constant_extent) ||
      !own.decide("unroll_window", taps <= 16)) {
    return;
  }
  for (const Axis& axis : window) own.add(Unroll{own.name_of(axis)});
}

}  // namespace

void draft_lanes(Draft& draft, const Stage& stage) {
  const StageDraft own(draft, stage);
  const auto [independent, ordered] = part_axes(stage);
  if (independent.empty()) return;

  std::vector<std::string> outer = own.names_of(independent);
  std::vector<std::string> inner;
  if (const int64_t lanes = choose_lanes(draft, own, independent.back()); lanes > 1) {
    const SplitLoops parts = own.split(outer.back(), lanes, "step");
    outer.back() = parts.outer;
    inner = {parts.inner};
  }
  own.reorder({outer, own.names_of(ordered), inner});
  if (!inner.empty()) own.add(Vectorize{inner.front()});
  if (!inner.empty() && stage.reduction) unroll_window(own);
  const int64_t depth = stage.effect ? inner_iterations(stage.effect->body) : 1;
  if (own.decide_on_threads(iterations(all_axes(stage)) * depth))
    own.add(Parallel{own.fuse(outer)});
}

}  // namespace strop
