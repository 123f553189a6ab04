// Whatever takes a barrier goes inside all block loops and outside all thread loops. There, every
// condition and every bound is the same for the whole block, so no guard can enclose a barrier.
#include "core/schedule/gpu_legality.h"

#include <algorithm>

#include "core/schedule/matrix_product.h"

namespace strop {
namespace {

class StageRules {
 public:
  StageRules(const Schedule& schedule, const Stage& stage, const Domain& domain, const Steps& steps)
      : schedule_(schedule),
        program_(schedule.program),
        stage_(stage),
        nest_(schedule.nests.at(stage.id())),
        domain_(domain),
        steps_(steps) {}

  void check() const {
    for (const Loop& loop : nest_.loops) blame(loop.kind_step, [&] { check_binding(loop); });
    for (const auto& [other, nest] : schedule_.nests) {
      if (!nest.level || nest.level->value.stage != stage_.id()) continue;
      blame(nest.level->step, [&] { check_place(nest.level->value.loop); });
    }
    for (const auto& pack : nest_.packs) blame(pack.step, [&] { check_pack(pack.value); });
    for (const auto& share : nest_.shares) blame(share.step, [&] { check_share(share.value); });
    if (const auto& accumulator = nest_.accumulator) {
      blame(accumulator->step, [&] { check_accumulator(accumulator->value); });
    }
    if (nest_.tensor_cores) blame(nest_.tensor_cores->step, [&] { check_tensor_cores(); });
  }

 private:
  void blame(size_t step, const std::function<void()>& rule) const {
    try {
      rule();
    } catch (const InputError& error) {
      throw ScheduleError(steps_, step, error.what());
    }
  }

  const std::string& name(Var var) const { return program_.name_of(var); }
  const std::string& name(TensorId tensor) const { return program_.tensor(tensor).name; }

  /// The first loop of that kind inside the loop over `var`.
  const Loop* find_inside(Var var, LoopKind kind) const {
    for (size_t d = nest_.depth_of(var) + 1; d < nest_.loops.size(); ++d) {
      if (nest_.loops[d].kind == kind) return &nest_.loops[d];
    }
    return nullptr;
  }

  void require_inside_all(Var var, LoopKind kind) const {
    if (const Loop* bound = find_inside(var, kind)) {
      throw InputError("`{}` is outside `{}`, which is bound to {}", name(var), name(bound->var),
                       kind == LoopKind::Block ? "blocks" : "threads");
    }
  }

  void require_whole_block() const {
    if (nest_.level && is_inside_threads(schedule_, nest_.level->value)) {
      throw InputError("`{}` is computed inside a thread loop, by one thread", name(stage_.id()));
    }
  }

  void check_binding(const Loop& loop) const {
    if (loop.kind == LoopKind::Block) {
      if (nest_.level) throw InputError("only a stage at the top has blocks of its own");
      const size_t depth = nest_.depth_of(loop.var);
      if (depth > 0 && nest_.loops[depth - 1].kind != LoopKind::Block) {
        throw InputError("`{}` is inside `{}`, and block loops must be the outermost",
                         name(loop.var), name(nest_.loops[depth - 1].var));
      }
    }
    if (loop.kind != LoopKind::Thread) return;
    require_whole_block();
    if (!domain_.capacity(loop.var).as_constant()) {
      throw InputError("`{}` has no constant bound: split it first", name(loop.var));
    }
    for (size_t d = nest_.accumulator_depth(); loop.reduced && d < nest_.loops.size(); ++d) {
      const Loop& inner = nest_.loops[d];
      if (!inner.reduced && !domain_.capacity(inner.var).as_constant()) {
        throw InputError("threads merge their results over `{}`, which has no constant bound",
                         name(inner.var));
      }
    }
  }

  /// What is placed at a loop belongs to a whole block, or to one thread.
  void check_place(Var var) const {
    require_inside_all(var, LoopKind::Block);
    if (nest_.depth_of(LoopKind::Thread) <= nest_.depth_of(var)) {
      require_inside_all(var, LoopKind::Thread);
    }
  }

  void check_pack(const Packing& pack) const {
    require_inside_all(pack.loop, LoopKind::Block);
    require_inside_all(pack.loop, LoopKind::Thread);
    for (const auto& [share, step] : nest_.shares) {
      if (share.tensor == pack.tensor) throw InputError("`{}` is shared too", name(pack.tensor));
    }
  }

  void check_share(const Sharing& share) const {
    require_inside_all(share.loop, LoopKind::Block);
    require_whole_block();
    if (is_inside_threads(schedule_, {stage_.id(), share.loop})) {
      throw InputError("`{}` is not outside all thread loops", name(share.loop));
    }
    shared_tiles(stage_, nest_, domain_, share);
    if (share.buffers > 1) check_pipeline(share);
  }

  void check_pipeline(const Sharing& share) const {
    const size_t depth = nest_.depth_of(share.loop);
    if (nest_.loops[depth].kind == LoopKind::Block ||
        !domain_.bounds(share.loop, nest_.outer_vars(depth)).guards.empty()) {
      throw InputError("several buffers need a loop that one block runs through, skipping nothing");
    }
    const Stage* producer = program_.producer(share.tensor);
    if (producer == nullptr) return;
    const auto& level = schedule_.nests.at(producer->id()).level;
    if (level && level->value == Level{stage_.id(), share.loop}) {
      throw InputError("`{}` is computed at that loop, so it cannot be copied ahead",
                       name(share.tensor));
    }
  }

  void check_accumulator(Var var) const {
    require_inside_all(var, LoopKind::Block);
    if (nest_.reduces_across_threads() && nest_.depth_of(LoopKind::Thread) <= nest_.depth_of(var)) {
      throw InputError("threads merge their results, so the accumulator must be outside them all");
    }
  }

  void check_tensor_cores() const {
    require_whole_block();
    if (!nest_.packs.empty()) throw InputError("a tensorized stage packs nothing");
    for (const auto& [other, nest] : schedule_.nests) {
      if (!nest.level || nest.level->value.stage != stage_.id()) continue;
      const Level& level = nest.level->value;
      if (is_inside_threads(schedule_, level) ||
          nest_.depth_of(level.loop) + 3 >= nest_.loops.size()) {
        throw InputError("`{}` is computed inside a warp", name(other));
      }
    }
    for (const auto& [share, step] : nest_.shares) {
      if (nest_.depth_of(share.loop) + 3 >= nest_.loops.size()) {
        throw InputError("`{}` is shared inside a warp", name(share.tensor));
      }
    }
    matrix_operands(program_, stage_, nest_, domain_);
  }

  const Schedule& schedule_;
  const Program& program_;
  const Stage& stage_;
  const Nest& nest_;
  const Domain& domain_;
  const Steps& steps_;
};

}  // namespace

void check_gpu_steps(const Schedule& schedule, const Placements& placements, const Steps& steps) {
  for (const Stage& stage : schedule.program.stages) {
    StageRules(schedule, stage, placements.at(stage.id()).domain, steps).check();
  }
}

}  // namespace strop
