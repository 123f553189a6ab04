#include "search/space/sketch.h"

#include <algorithm>
#include <functional>

#include "core/schedule/schedule.h"
#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/band_rule.h"
#include "search/space/gpu_sketch.h"
#include "search/space/lane_rule.h"
#include "search/space/row_rule.h"
#include "search/space/stage_graph.h"
#include "search/space/tile_rule.h"

namespace strop {
namespace {

/// A guard on each load makes every copy of it many instructions.
bool is_guarded(const Stage& stage) {
  return any_node(stage.values[0], [](const Expr& node) { return node->op == Op::NonNegative; });
}

/// A temporary map is inlined if each of its elements is read once, and kept if a reader would
/// compute it over and over. Between the two, the search decides.
bool should_inline(Draft& draft, const Stage& stage) {
  int64_t readings = 0;
  for (const auto& [reader, load] : reads_of(draft.program, stage.id())) {
    if (reader->effect || !reuse_axes(load, all_axes(*reader)).empty()) return false;
    if (reader->reduction && std::ranges::any_of(reader->reduction->axes, [&](const Axis& axis) {
          return uses(load, axis.var) && is_window(*reader, axis);
        })) {
      return StageDraft(draft, stage).decide("inline", false);
    }
    ++readings;
  }
  // Along a chain of stencils, the repeats would multiply.
  constexpr int64_t kMostRepeatedWeight = 48;
  const Expr& value = stage.values[0];
  const auto streams = std::ranges::count_if(
      loads(stage), [&](const Expr& read) { return reuse_axes(read, stage.axes).empty(); });
  const bool cheap =
      !is_costly(value) && streams <= 1 && readings * value->weight <= kMostRepeatedWeight;
  return readings == 1 || StageDraft(draft, stage).decide("inline", cheap);
}

/// With few rows, threads that split the depth each stream a whole part of the panels, where those
/// that split the columns would take scraps of every row.
bool splits_depth(const StageDraft& own, int64_t depth) {
  const Target& target = own.target();
  const std::optional<Contraction> shape = as_tiled(own.program(), own.stage());
  // Unequal parts would guard every step.
  if (!shape || depth % target.threads != 0 || depth < std::max(1024, 128 * target.threads) ||
      footprint_bytes(own.program().tensor(own.stage().id())) > target.caches.l2 / 2) {
    return false;
  }
  const int64_t rows = iterations(own.stage().axes) / estimate(shape->column.extent);
  const bool streams = estimate(shape->column.extent) > target.caches.l2 / depth;
  return own.decide("rfactor", rows <= 32 && streams && !shape->strided_columns);
}

/// Gives threads partial results of a long reduction that has few results to share out.
void split_for_threads(Draft& draft, const Stage& stage) {
  const int threads = draft.target.threads;
  if (!stage.reduction || is_ordered(stage) || threads == 1) return;
  const StageDraft own(draft, stage);
  const std::vector<Axis>& axes = stage.reduction->axes;
  const Axis& longest = longest_axis(axes);
  if (!longest.extent.as_constant()) return;
  const bool few_results = iterations(stage.axes) < threads;
  if (few_results ? !own.decide_on_threads(iterations(axes), "rfactor")
                  : !splits_depth(own, estimate(longest.extent))) {
    return;
  }
  const int64_t unit = few_results && &longest == &axes.back() ? 256 : 1;
  own.rfactor(longest, round_up(ceil_div(estimate(longest.extent), threads), unit));
}

/// A host, the stages that its rule computes in its loops, and that rule.
struct Cluster {
  std::vector<const Stage*> absorbed;
  std::function<void()> write;
};

Cluster find_cluster(Draft& draft, const Stage& host, const std::vector<const Stage*>& left) {
  const Program& program = draft.program;
  if (const std::optional<Contraction> shape = as_tiled(program, host)) {
    return {{}, [&, shape] { draft_tiles(draft, host, *shape, nullptr); }};
  }
  if (folds_short_rows(draft, host) && plain_operation(host.reduction->reducer) &&
      !is_guarded(host)) {
    const Contraction shape = contraction_along(program, host, last_long_axis(host));
    return {{}, [&, shape] { draft_tiles(draft, host, shape, nullptr); }};
  }
  if (is_ordered(host) || as_contraction(program, host) || folds_short_rows(draft, host)) {
    return {{}, [&] { draft_lanes(draft, host); }};
  }
  if (const Stage* producer = contraction_under(program, host);
      std::ranges::count(left, producer) > 0) {
    return {{producer}, [&, producer] {
              draft_tiles(draft, *producer, *as_contraction(program, *producer), &host);
            }};
  }
  const RowGroup group = find_row_group(draft, host, left, draft_rows);
  return {group.members, [&, group] { draft_rows(draft, group); }};
}

void erase_all(std::vector<const Stage*>& stages, const std::vector<const Stage*>& gone) {
  for (const Stage* stage : gone) std::erase(stages, stage);
}

/// Each cluster of a band is scheduled as the small problem that it is there.
void draft_inside(Draft& draft, const Stage& host, const Band& band) {
  Target target = draft.target;
  if (band.parallel) target.threads = 1;
  Draft inner{band.program, target, draft.chooser, std::move(draft.steps)};
  std::vector<const Stage*> left;
  for (const Stage* member : band.members) left.push_back(inner.program.producer(member->id()));
  left.push_back(inner.program.producer(host.id()));
  while (!left.empty()) {
    const Stage& stage = *left.back();
    left.pop_back();
    if (stage.id() != host.id()) {
      StageDraft(inner, stage).add(ComputeAt{StageDraft(draft, host).name(), band.loop});
    }
    const Cluster cluster = find_cluster(inner, stage, left);
    cluster.write();
    erase_all(left, cluster.absorbed);
  }
  draft.steps = std::move(inner.steps);
}

/// From the outputs backward, each stage that is not yet placed hosts those that suit it.
void draft_loops(Draft& draft) {
  std::vector<const Stage*> left = stages_of(draft.program);
  while (!left.empty()) {
    const Stage& host = *left.back();
    left.pop_back();
    const Cluster cluster = find_cluster(draft, host, left);
    if (const std::optional<Band> band = draft_band(draft, host, left, cluster.absorbed)) {
      draft_inside(draft, host, *band);
      erase_all(left, band->members);
    } else {
      cluster.write();
      erase_all(left, cluster.absorbed);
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
