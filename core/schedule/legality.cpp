#include "core/schedule/legality.h"

#include <algorithm>
#include <ranges>

#include "core/ir/print.h"
#include "core/schedule/gpu_legality.h"
#include "core/schedule/obstacles.h"
#include "core/schedule/readers.h"
#include "core/schedule/regions.h"
#include "core/schedule/window_span.h"

namespace strop {
namespace {

// Past so many copies of a statement, compiling takes seconds and the code no longer fits the
// instruction cache.
constexpr int64_t kMostCopies = 1024;
constexpr int64_t kLanesInACopy = 16;

constexpr size_t kMostNestedLoops = 256;

bool reads(const std::vector<Expr>& loads, const Stage& producer) {
  return std::ranges::any_of(loads,
                             [&](const Expr& load) { return producer.defines(load->tensor); });
}

class Legality {
 public:
  Legality(const Schedule& schedule, const Steps& steps)
      : schedule_(schedule), program_(schedule.program), steps_(steps), readers_(program_) {}

  void check() const {
    // Hosts first, so that each check can walk outward through levels that are known to be sound.
    for (const Stage& stage : std::views::reverse(program_.stages)) {
      check_level(stage);
      check_loop_kinds(stage);
      check_attachments(stage);
    }
    const Placements placements = place_stages();
    for (const Stage& stage : std::views::reverse(program_.stages)) {
      check_code_size(stage, placements);
      check_lanes(stage, placements);
      if (program_.has_output(stage)) check_output_coverage(stage, placements);
    }
    check_gpu_steps(schedule_, placements, steps_);
  }

 private:
  template <typename... Args>
  [[noreturn]] void refuse(size_t step, fmt::format_string<Args...> why, Args&&... args) const {
    throw ScheduleError(steps_, step, fmt::format(why, std::forward<Args>(args)...));
  }

  Placements place_stages() const {
    try {
      return infer_regions(schedule_, nonempty_facts(program_));
    } catch (const RegionError& error) {
      for (size_t step = steps_.size(); step-- > 0;) {
        if (steps_[step].stage == error.stage) refuse(step, "{}", error.what());
      }
      throw;
    }
  }

  const Nest& nest(TensorId stage) const { return schedule_.nests.at(stage); }
  const std::string& name(TensorId tensor) const { return program_.tensor(tensor).name; }
  const std::string& name(Var var) const { return program_.name_of(var); }

  /// The loops of other stages that enclose this one, outermost first, each with its stage.
  std::vector<std::pair<TensorId, Loop>> enclosing_loops(TensorId stage) const {
    if (!nest(stage).level) return {};
    const Level& level = nest(stage).level->value;
    auto loops = enclosing_loops(level.stage);
    for (size_t d = 0; d < depth_of(schedule_, level); ++d) {
      loops.emplace_back(level.stage, nest(level.stage).loops[d]);
    }
    return loops;
  }

  /// The level of a tensor that is computed inside one of the loops of `host`, if it is one.
  const Level* level_in(TensorId tensor, TensorId host) const {
    const Stage* producer = program_.producer(tensor);
    if (producer == nullptr || !nest(producer->id()).level) return nullptr;
    const Level& level = nest(producer->id()).level->value;
    return level.stage == host ? &level : nullptr;
  }

  void check_not_vector(TensorId stage, Var loop, size_t step) const {
    if (nest(stage).depth_of(loop) >= nest(stage).depth_of(LoopKind::Vector)) {
      refuse(step, "`{}` is vectorized, so nothing can be placed in it",
             name(nest(stage).vector_loop()->var));
    }
  }

  void check_level(const Stage& stage) const {
    if (!nest(stage.id()).level) return;
    const Level& level = nest(stage.id()).level->value;
    const size_t step = nest(stage.id()).level->step;
    if (!schedule_.nests.contains(level.stage)) {
      refuse(step, "`{}` is never computed, as no output depends on it", name(level.stage));
    }
    check_not_vector(level.stage, level.loop, step);
    if (enclosing_loops(stage.id()).size() + nest(stage.id()).loops.size() > kMostNestedLoops) {
      refuse(step, "the limit is {} loops inside one another", kMostNestedLoops);
    }
    if (readers_.need_all_of(stage))
      refuse(step, "{}", need_to_stay_whole(program_, stage).value());

    for (const Read& read : readers_.of(stage)) {
      const Stage& reader = *read.stage;
      const auto is_level = [&](const auto& entry) { return entry.second.var == level.loop; };
      if (reader.id() != level.stage &&
          std::ranges::none_of(enclosing_loops(reader.id()), is_level)) {
        refuse(step, "`{}` reads `{}` outside that loop: compute it there too, or inline it",
               name(reader.id()), name(stage.id()));
      }
    }
    if (readers_.of(stage).empty())
      refuse(step, "nothing in that loop reads `{}`", name(stage.id()));

    const std::optional<Reduction>& fold = program_.producer(level.stage)->reduction;
    if (fold && fold->start && reads(loads({fold->start}), stage) &&
        depth_of(schedule_, level) > nest(level.stage).accumulator_depth()) {
      refuse(step, "`{}` folds into `{}` outside that loop, where its accumulator is",
             name(level.stage), name(stage.id()));
    }
  }

  /// Whether all that lies inside the loop is an unrolled group of a sum's terms.
  bool holds_group(const Stage& stage, const Loop& loop) const {
    const Loop& last = nest(stage.id()).loops.back();
    return &loop + 1 == &last && last.reduced && last.kind == LoopKind::Unrolled &&
           plain_operation(stage.reduction->reducer) == Op::Add;
  }

  void check_loop_kinds(const Stage& stage) const {
    std::optional<Var> parallel;
    for (const auto& [host, loop] : enclosing_loops(stage.id())) {
      if (loop.kind == LoopKind::Parallel) parallel = loop.var;
    }
    const std::vector<Loop>& loops = nest(stage.id()).loops;
    for (const Loop& loop : loops) {
      if (loop.kind == LoopKind::Vector && &loop != &loops.back() && !holds_group(stage, loop)) {
        refuse(loop.kind_step, "`{}` is not the innermost loop: `{}` is", name(loop.var),
               name(loops.back().var));
      }
      if (loop.kind != LoopKind::Parallel) continue;
      if (parallel) {
        refuse(loop.kind_step, "`{}` is inside the parallel loop `{}`: fuse them instead",
               name(loop.var), name(*parallel));
      }
      parallel = loop.var;
    }
  }

  void check_attachments(const Stage& stage) const {
    const Nest& own = nest(stage.id());
    if (own.accumulator) {
      check_not_vector(stage.id(), own.accumulator->value, own.accumulator->step);
    }
    for (const auto& [pack, step] : own.packs) {
      check_not_vector(stage.id(), pack.loop, step);
      check_available(stage, pack.tensor, pack.loop, step);
    }
    for (const auto& [share, step] : own.shares) {
      check_not_vector(stage.id(), share.loop, step);
      check_available(stage, share.tensor, share.loop, step);
    }
    for (const auto& [prefetch, step] : own.prefetches) {
      check_not_vector(stage.id(), prefetch.loop, step);
      if (prefetch.tensor != stage.id()) {
        check_available(stage, prefetch.tensor, prefetch.loop, step);
      }
    }
  }

  void check_available(const Stage& stage, TensorId tensor, Var loop, size_t step) const {
    if (std::ranges::count(loads(stage.values), tensor, &ExprNode::tensor) == 0) {
      refuse(step, "`{}` no longer reads `{}`, as it was inlined", name(stage.id()), name(tensor));
    }
    const Level* level = level_in(tensor, stage.id());
    if (level != nullptr && depth_of(schedule_, *level) > nest(stage.id()).depth_of(loop) + 1) {
      refuse(step, "`{}` is only computed further in, at `{}`", name(tensor), name(level->loop));
    }
  }

  void check_lanes(const Stage& stage, const Placements& placements) const {
    if (nest(stage.id()).vector_loop() == nullptr) return;
    const Loop& lanes = *nest(stage.id()).vector_loop();
    for (const auto& [axis, value] : placements.at(stage.id()).domain.axis_values()) {
      if (!value.uses(lanes.var)) continue;
      if (const auto obstacle = obstacle_to_lanes(program_, stage, axis)) {
        refuse(lanes.kind_step, "`{}` cannot be vectorized: {}", name(lanes.var), *obstacle);
      }
    }
  }

  void check_code_size(const Stage& stage, const Placements& placements) const {
    auto loops = enclosing_loops(stage.id());
    for (const Loop& loop : nest(stage.id()).loops) loops.emplace_back(stage.id(), loop);
    int64_t copies = 1;
    for (const auto& [owner, loop] : loops) {
      const Index& capacity = placements.at(owner).domain.capacity(loop.var);
      int64_t count = loop.unroll;
      if (loop.is_static()) {
        if (!capacity.as_constant()) {
          refuse(loop.kind_step, "`{}` runs up to {} times, which is no constant: split it first",
                 name(loop.var), to_string(capacity, program_.var_names));
        }
        count = std::max<int64_t>(capacity.constant(), 1);
      }
      if (loop.kind == LoopKind::Vector) {
        if (count > kMostLanes) {
          refuse(loop.kind_step, "`{}` has {} lanes, and the most is {}: split it first",
                 name(loop.var), count, kMostLanes);
        }
        count = (count + kLanesInACopy - 1) / kLanesInACopy;
      }
      if (const auto& tensorized = nest(owner).tensor_cores;
          tensorized && std::ranges::count(tensorized->value, loop.var) > 0) {
        count = (count + kLanesInACopy - 1) / kLanesInACopy;
      }
      if (count > kMostCopies / copies) {
        refuse(loop.kind_step, "it makes more than {} copies of `{}`: split `{}` first",
               kMostCopies, name(stage.id()), name(loop.var));
      }
      copies *= count;
    }
  }

  /// An output has no private copy to recompute, so the iterations must tile it. They do if each
  /// axis of the host that moves from one to the next carries a dimension of the output with it.
  void check_output_coverage(const Stage& stage, const Placements& placements) const {
    if (!nest(stage.id()).level) return;
    const auto& [level, step] = *nest(stage.id()).level;
    const Domain& host = placements.at(level.stage).domain;
    const Facts facts = host.facts_at(depth_of(schedule_, level));

    const std::map<Var, Sweep> sweeps = host.sweeps_at(depth_of(schedule_, level));
    std::vector<Axis> moving = all_axes(*program_.producer(level.stage));
    std::erase_if(moving, [&](const Axis& axis) { return sweeps.at(axis.var).whole; });

    bool tiles = !nest(level.stage).level;
    for (size_t d = 0; d < stage.axes.size(); ++d) {
      const Window& window = placements.at(stage.id()).region[d];
      const auto carrier = std::ranges::find_if(moving, [&](const Axis& axis) {
        const Sweep& sweep = sweeps.at(axis.var);
        return sweep.exact && axis.extent == stage.axes[d].extent &&
               spans(window, sweep.range, facts);
      });
      if (carrier != moving.end()) {
        moving.erase(carrier);
      } else {
        tiles = tiles && spans(window, {0, stage.axes[d].extent - 1}, facts);
      }
    }
    if (!tiles || !moving.empty()) {
      refuse(step, "`{}` is an output, and the iterations of `{}` do not cover it exactly once",
             name(stage.id()), name(level.loop));
    }
  }

  const Schedule& schedule_;
  const Program& program_;
  const Steps& steps_;
  Readers readers_;
};

}  // namespace

void check_legality(const Schedule& schedule, const Steps& steps) {
  Legality(schedule, steps).check();
}

}  // namespace strop
