#include "core/schedule/regions.h"

#include <algorithm>
#include <ranges>

#include "core/schedule/readers.h"

namespace strop {
namespace {

using Box = std::map<Var, Range>;

/// Works out what the stages inside one level need of each other in one of its iterations.
class Demand {
 public:
  Demand(const Schedule& schedule, const Readers& readers, const Level& level, const Domain& host)
      : program_(schedule.program),
        readers_(readers),
        facts_(host.facts_at(depth_of(schedule, level))) {
    Box& box = boxes_[level.stage];
    for (const auto& [axis, sweep] : host.sweeps_at(depth_of(schedule, level))) {
      box[axis] = sweep.range;
    }
  }

  const Facts& facts() const { return facts_; }

  Region region(const Stage& stage) {
    Region region;
    for (const Axis& axis : stage.axes) {
      const Range& range = box(stage).at(axis.var);
      const Index extent = facts_.simplify(range.high - range.low + 1);
      const std::optional<int64_t> most = facts_.bounds(extent).high;
      region.push_back({range.low, extent, most ? std::max<int64_t>(*most, 1) : axis.extent});
    }
    return region;
  }

 private:
  const Box& box(const Stage& stage) {
    if (const auto known = boxes_.find(stage.id()); known != boxes_.end()) return known->second;
    Box needed;
    for (const Read& read : readers_.of(stage)) widen(needed, stage, *read.load, box(*read.stage));
    for (const Axis& axis : all_axes(stage)) {
      // Guarded reads can reach past the tensor, and nothing is computed there.
      const Range& range = needed.try_emplace(axis.var, Range{0, axis.extent - 1}).first->second;
      needed[axis.var] = {facts_.simplify(max(range.low, 0)),
                          facts_.simplify(min(range.high, axis.extent - 1))};
    }
    return boxes_[stage.id()] = std::move(needed);
  }

  /// Empty if it is unknown, as for a subscript that a statement's own loop moves.
  std::optional<Range> reach(const Index& subscript, const Box& reader) const {
    for (const Var var : variables(subscript)) {
      if (!reader.contains(var) && std::ranges::count(program_.sizes, var) == 0)
        return std::nullopt;
    }
    return range_over(subscript, reader, facts_);
  }

  void widen(Box& needed, const Stage& stage, const ExprNode& read, const Box& reader) const {
    for (size_t d = 0; d < stage.axes.size(); ++d) {
      const Axis& axis = stage.axes[d];
      const Range range = reach(read.indices[d], reader).value_or(Range{0, axis.extent - 1});
      Range& all = needed.try_emplace(axis.var, range).first->second;
      all = {require_short(facts_.simplify(min(all.low, range.low))),
             require_short(facts_.simplify(max(all.high, range.high)))};
    }
  }

  const Program& program_;
  const Readers& readers_;
  Facts facts_;
  std::map<TensorId, Box> boxes_;
};

}  // namespace

Facts size_facts(const Program& program) {
  Facts facts;
  for (const Var size : program.sizes) facts.assume(size);
  return facts;
}

Facts nonempty_facts(const Program& program) {
  Facts facts = size_facts(program);
  for (const Stage& stage : program.stages) {
    for (const Axis& axis : all_axes(stage)) facts.assume(axis.extent - 1);
  }
  return facts;
}

Placements infer_regions(const Schedule& schedule, const Facts& facts) {
  const Readers readers(schedule.program);
  Placements placements;
  std::map<Var, Demand> demands;  // By the level's loop.
  const auto place = [&](const Stage& stage) {
    const Nest& nest = schedule.nests.at(stage.id());
    Region region;
    const Facts* known = &facts;
    if (nest.level) {
      const Level& level = nest.level->value;
      const Domain& host = placements.at(level.stage).domain;
      Demand& demand =
          demands.try_emplace(level.loop, schedule, readers, level, host).first->second;
      region = demand.region(stage);
      known = &demand.facts();
    } else {
      for (const Axis& axis : stage.axes) region.push_back({0, axis.extent, axis.extent});
    }
    placements.emplace(stage.id(), Placement{region, Domain(stage, nest, region, *known)});
  };
  for (const Stage& stage : std::views::reverse(schedule.program.stages)) {
    try {
      place(stage);
    } catch (const InputError& error) {
      throw RegionError(schedule.program.tensor(stage.id()).name, error.what());
    }
  }
  return placements;
}

size_t depth_of(const Schedule& schedule, const Level& level) {
  return schedule.nests.at(level.stage).depth_of(level.loop) + 1;
}

}  // namespace strop
