#include "search/variants/even_blocks.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/schedule/regions.h"

namespace strop {
namespace {

/// Whether the loop is parallel, alone or fused with others.
bool is_shared_out(const Nest& nest, Var loop) {
  for (const Relation& relation : nest.relations) {
    const auto* fuse = std::get_if<FuseRelation>(&relation);
    if (fuse != nullptr && (fuse->outer == loop || fuse->inner == loop)) loop = fuse->whole;
  }
  const auto found = std::ranges::find(nest.loops, loop, &Loop::var);
  return found != nest.loops.end() && found->kind == LoopKind::Parallel;
}

bool share_a_size(const Index& a, const Index& b) {
  return std::ranges::any_of(variables(a), [&](Var size) { return b.uses(size); });
}

/// What the register tiles of the reductions under a host have in common along an extent, as far as
/// they divide the factor. Empty if there is no reduction: the blocks of maps are small already.
std::optional<int64_t> tile_length(const Schedule& schedule, const Placements& placements,
                                   const Stage& host, const Index& extent, int64_t factor) {
  std::optional<int64_t> length;
  for (const Stage& stage : schedule.program.stages) {
    if (!stage.reduction || outermost_host(schedule, stage).id() != host.id()) continue;
    const Domain& domain = placements.at(stage.id()).domain;
    length = length.value_or(1);
    for (const Loop& loop : schedule.nests.at(stage.id()).loops) {
      const auto is_along = [&](const Axis& axis) {
        return share_a_size(axis.extent, extent) &&
               domain.axis_values().at(axis.var).uses(loop.var);
      };
      if (!loop.is_static() || std::ranges::none_of(stage.axes, is_along)) continue;
      const int64_t tile = domain.capacity(loop.var).constant();
      if (tile > 0 && factor % tile == 0) length = std::lcm(*length, tile);
    }
  }
  return length;
}

}  // namespace

Steps with_even_blocks(const Steps& steps, const Program& program, const Sizes& tuned,
                       int threads) {
  if (threads == 1) return steps;
  const Schedule schedule = make_schedule(program, steps);
  const Placements placements = infer_regions(schedule, nonempty_facts(schedule.program));
  Steps even = steps;
  for (const Stage& stage : schedule.program.stages) {
    const Nest& nest = schedule.nests.at(stage.id());
    for (const Relation& relation : nest.relations) {
      const auto* split = std::get_if<SplitRelation>(&relation);
      if (split == nullptr || split->parts > 0 || !is_shared_out(nest, split->outer)) continue;
      const Domain& domain = placements.at(stage.id()).domain;
      const Index& extent = domain.capacity(split->whole);
      const std::optional<int64_t> unit =
          tile_length(schedule, placements, stage, extent, split->factor);
      if (!extent.as_var() || !unit || *unit == split->factor) continue;

      const int64_t blocks = evaluate(domain.capacity(split->outer),
                                      [&](Var size) { return tuned.at(program.name_of(size)); });
      auto& step = std::get<Split>(even[split->step].action);
      step.parts = std::gcd(blocks, int64_t{threads});
      step.unit = *unit;
    }
  }
  return is_legal(program, even) ? even : steps;
}

}  // namespace strop
