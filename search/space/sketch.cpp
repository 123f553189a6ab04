#include "search/space/sketch.h"

#include "core/schedule/schedule.h"
#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_sketch.h"
#include "search/space/lane_rule.h"
#include "search/space/row_rule.h"
#include "search/space/stage_graph.h"
#include "search/space/tile_rule.h"

namespace strop {
namespace {

/// A pooling window would leave most lanes empty, so the results take the lanes instead.
bool folds_short_rows(const Draft& draft, const Stage& stage) {
  return stage.reduction && !stage.axes.empty() &&
         2 * estimate(stage.reduction->axes.back().extent) <=
             draft.target.lanes(draft.program.lane_type(stage));
}

/// A temporary map is inlined if each of its elements is read once, and kept if a reader would
/// compute it over and over. Between the two, the search decides.
bool should_inline(Draft& draft, const Stage& stage) {
  int64_t readings = 0;
  for (const auto& [reader, load] : reads_of(draft.program, stage.id())) {
    if (reader->effect || !reuse_axes(load, all_axes(*reader)).empty()) return false;
    ++readings;
  }
  // Along a chain of stencils, the repeats would multiply.
  constexpr int64_t kMostRepeatedWeight = 48;
  const Expr& value = stage.values[0];
  const bool cheap = !is_costly(value) && readings * value->weight <= kMostRepeatedWeight;
  return readings == 1 || StageDraft(draft, stage).decide("inline", cheap);
}

/// Gives threads partial results of a long reduction that has too few results to share out.
void split_for_threads(Draft& draft, const Stage& stage) {
  const int threads = draft.target.threads;
  if (!stage.reduction || is_ordered(stage) || iterations(stage.axes) >= threads) return;
  const StageDraft own(draft, stage);
  const std::vector<Axis>& axes = stage.reduction->axes;
  const Axis& longest = longest_axis(axes);
  if (!longest.extent.as_constant() || !own.decide_on_threads(iterations(axes), "rfactor")) return;
  const int64_t unit = &longest == &axes.back() ? 256 : 1;
  own.rfactor(longest, round_up(ceil_div(estimate(longest.extent), threads), unit));
}

/// From the outputs backward, each stage that is not yet placed hosts those that suit it.
void draft_loops(Draft& draft) {
  const Program& program = draft.program;
  std::vector<const Stage*> left = stages_of(program);
  while (!left.empty()) {
    const Stage& host = *left.back();
    left.pop_back();
    if (const std::optional<Contraction> shape = as_tiled(program, host)) {
      draft_tiles(draft, host, *shape, nullptr);
    } else if (is_ordered(host) || as_contraction(program, host) || folds_short_rows(draft, host)) {
      draft_lanes(draft, host);
    } else if (const Stage* producer = contraction_under(program, host)) {
      draft_tiles(draft, *producer, *as_contraction(program, *producer), &host);
      std::erase(left, producer);
    } else {
      const RowGroup group = find_row_group(draft, host, left, draft_rows);
      draft_rows(draft, group);
      for (const Stage* member : group.members) std::erase(left, member);
    }
  }
}

}  // namespace

Steps sketch(const Program& program, const Target& target, Chooser& chooser) {
  if (target.gpu) return gpu_sketch(program, target, chooser);
  Draft draft{make_schedule(program, {}).program, target, chooser};
  inline_stages(draft, should_inline);
  rewrite_graph(draft, split_for_threads);
  draft_loops(draft);
  return draft.steps;
}

Steps default_schedule(const Program& program, const Target& target) {
  if (target.gpu) return default_gpu_schedule(program, target);
  PreferredChooser chooser;
  const Steps steps = sketch(program, target, chooser);
  // The rules do not promise legality for every graph, and the plain nest always runs.
  return is_legal(program, steps) ? steps : Steps{};
}

}  // namespace strop
