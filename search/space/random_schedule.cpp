#include "search/space/random_schedule.h"

#include "search/space/gpu_scrambler.h"
#include "search/space/scrambler.h"

namespace strop {
namespace {

class ProcessorScrambler : public Scrambler {
 public:
  using Scrambler::Scrambler;

  void restructure() {
    for (const TensorId stage : stages_last_first()) rewrite_graph(stage);
    for (const TensorId stage : stages_last_first()) reshape_loops(stage);
    const size_t placing_chance = dice().pick<size_t>({0, 50, 90, 100});
    for (const TensorId stage : stages_last_first()) {
      if (dice().percent(placing_chance)) place(stage);
    }
  }

  void decorate() {
    for (const TensorId stage : stages_last_first()) {
      if (nest(stage).loops.empty()) continue;
      mark_loops(stage);
      if (dice().percent(40)) group_terms(stage);
      if (dice().percent(30)) lay_out(stage);
      attach_buffers(stage);
      if (dice().percent(20)) prefetch(stage);
    }
  }

 private:
  void mark_loops(TensorId stage) {
    if (dice().percent(40)) propose(stage, Vectorize{name(nest(stage).loops.back())});
    if (dice().percent(45)) {
      propose(stage, Parallel{dice().percent(60) ? name(nest(stage).loops[0]) : any_loop(stage)});
    }
    if (dice().percent(40)) unroll(stage);
    if (dice().percent(15)) unroll(stage);
  }

  /// Splits a few iterations off a reduced loop, and moves them inside the vector loop.
  void group_terms(TensorId stage) {
    const Loop whole = dice().pick(nest(stage).loops);
    if (nest(stage).vector_loop() == nullptr || !whole.reduced) return;
    const std::string group = name(whole) + "i";
    if (!split(stage, name(whole), dice().pick<int64_t>({2, 2, 3, 4})) ||
        !propose(stage, Unroll{group}))
      return;
    std::vector<std::string> order;
    for (const Loop& loop : nest(stage).loops) order.push_back(name(loop));
    std::erase(order, group);
    order.push_back(group);
    propose(stage, Reorder{std::move(order)});
  }

  void lay_out(TensorId stage) {
    for (const TensorId tensor : tensors_loaded(stage)) {
      if (dice().percent(60)) propose(stage, Layout{name(tensor)});
    }
  }

  void prefetch(TensorId stage) {
    std::vector<TensorId> touched = tensors_loaded(stage);
    touched.push_back(stage);
    const std::vector<Loop>& loops = nest(stage).loops;
    const size_t at = dice().below(loops.size());
    propose(stage, PrefetchAt{name(dice().pick(touched)), name(loops[at]),
                              name(loops[dice().below(at + 1)]), dice().between(0, 3)});
  }
};

}  // namespace

Steps random_schedule(const Program& program, const Target& target, uint64_t seed) {
  Dice dice(seed);
  if (target.gpu) return scramble_for_gpu(program, target, dice);
  ProcessorScrambler scrambler(program, target, dice);
  if (dice.percent(25) && scrambler.start_from_sketch()) {
    if (dice.percent(70)) return scrambler.steps();
  } else {
    scrambler.restructure();
  }
  scrambler.decorate();
  return scrambler.steps();
}

}  // namespace strop
