#include "search/space/gpu_scrambler.h"

#include <fmt/core.h>

#include <functional>
#include <numeric>

#include "core/lower/lower.h"
#include "core/schedule/matrix_product.h"
#include "core/schedule/regions.h"
#include "search/space/contraction.h"

namespace strop {
namespace {

using Names = std::vector<std::string>;

/// Keeps the code of a sample of the sketch small enough to compile in a moment.
constexpr double kMostUnrolledOperations = 256;

class GpuScrambler : public Scrambler {
 public:
  using Scrambler::Scrambler;

  bool start_from_small_sketch() {
    constexpr int kTries = 4;
    for (int tries = 0; tries < kTries; ++tries) {
      if (start_from_sketch() && unrolled_operations() <= kMostUnrolledOperations) return true;
    }
    adopt({});
    return false;
  }

  /// Hosts come first, as where a stage may go, and whether it may have threads, depends on theirs.
  void restructure() {
    for (const TensorId stage : stages_last_first()) rewrite_graph(stage);
    const size_t placing_chance = dice().pick<size_t>({0, 50, 90, 100});
    for (const TensorId stage : stages_last_first()) {
      if (dice().percent(placing_chance)) place(stage);
      if (nest(stage).loops.empty() || (dice().percent(70) && tensorize(stage))) continue;
      if (dice().percent(70)) reshape_loops(stage);
      if (dice().percent(90)) bind_threads(stage);
      if (!nest(stage).level && dice().percent(90)) bind_blocks(stage);
    }
  }

  void decorate() {
    for (const TensorId stage : stages_last_first()) {
      if (nest(stage).loops.empty()) continue;
      if (dice().percent(40)) propose(stage, Vectorize{name(nest(stage).loops.back())});
      if (dice().percent(40)) unroll(stage);
      if (dice().percent(50)) share(stage);
      attach_buffers(stage);
    }
  }

 private:
  double unrolled_operations() const {
    const Placements placements = infer_regions(schedule(), nonempty_facts(schedule().program));
    double total = 0;
    for (const auto& [stage, loops] : schedule().nests) {
      double copies = 1;
      for (const Loop& loop : loops.loops) {
        const Index& capacity = placements.at(stage).domain.capacity(loop.var);
        copies *= static_cast<double>(loop.is_static() ? capacity.constant() : loop.unroll);
      }
      total += loops.tensor_cores ? copies / (kMatrixSide * kMatrixSide * 4) : copies;
    }
    return total;
  }

  Names loop_names(TensorId stage, const std::function<bool(const Loop&)>& wanted) const {
    Names names;
    for (const Loop& loop : nest(stage).loops) {
      if (wanted(loop)) names.push_back(name(loop));
    }
    return names;
  }

  Names free_loops(TensorId stage, bool reduced_too) const {
    return loop_names(stage, [&](const Loop& loop) {
      return loop.kind == LoopKind::Serial && !loop.dependence && (reduced_too || !loop.reduced);
    });
  }

  /// Puts the loop at `depth`, and keeps the order of the others.
  void move(TensorId stage, const std::string& loop, size_t depth) {
    Names order = loop_names(stage, [&](const Loop& other) { return name(other) != loop; });
    if (order.empty()) return;
    order.insert(order.begin() + static_cast<ptrdiff_t>(depth), loop);
    propose(stage, Reorder{std::move(order)});
  }

  std::string some_dimensions() {
    std::vector dimensions{'x', 'y', 'z'};
    if (dice().percent(40)) dice().shuffle(dimensions);
    return {dimensions.begin(), dimensions.begin() + dice().pick({1, 1, 2, 2, 3})};
  }

  void bind_threads(TensorId stage) {
    for (const char dimension : some_dimensions()) {
      const Names loops = free_loops(stage, true);
      if (loops.empty()) return;
      const std::string loop = dice().pick(loops);
      const std::string index = fmt::format("threadIdx.{}", dimension);
      if (dice().percent(15) && propose(stage, BindTo{loop, index})) continue;
      // Whole subgroups, and even parts of one, merge by shuffles.
      const int64_t count = dimension == 'x' ? dice().pick({2, 3, 4, 5, 8, 8, 13, 16, 32, 32, 64})
                                             : dice().pick({1, 2, 2, 3, 4, 4});
      if (!split(stage, loop, count)) continue;
      if (dice().percent(40)) sink(stage, loop + "i");
      propose(stage, BindTo{loop + "i", index});
    }
  }

  void bind_blocks(TensorId stage) {
    size_t depth = 0;
    for (const char dimension : some_dimensions()) {
      const Names loops = free_loops(stage, false);
      if (loops.empty()) return;
      const std::string loop = dice().percent(60) ? loops.front() : dice().pick(loops);
      move(stage, loop, depth);
      if (propose(stage, BindTo{loop, fmt::format("blockIdx.{}", dimension)})) ++depth;
    }
  }

  /// Tries the loops outside the threads in any order, as few of them give a constant box.
  void share(TensorId stage) {
    Names loops = loop_names(stage, [&](const Loop& loop) {
      return nest(stage).depth_of(loop.var) < nest(stage).depth_of(LoopKind::Thread);
    });
    const int64_t buffers = dice().pick({0, 0, 2, 2, 3, 4});
    for (const Expr& read : loads(definition(stage).values)) {
      if (read->indices.empty() || dice().percent(30)) continue;
      Share step{.tensor = name(read->tensor),
                 .pad = dice().pick({0, 0, 1, 3, 4, 8}),
                 .transposed = read->indices.size() > 1 && dice().percent(30)};
      dice().shuffle(loops);
      for (const std::string& loop : loops) {
        step.loop = loop;
        step.buffers = buffers;
        if (propose(stage, step)) break;
        step.buffers = 0;
        if (buffers > 0 && propose(stage, step)) break;
      }
    }
  }

  /// It takes all of several steps to reach a nest that tensor cores can run, so they go together.
  bool tensorize(TensorId stage) {
    const std::optional<std::array<Expr, 2>> factors = matrix_factors(definition(stage));
    if (!target().gpu->tensor_cores || !factors) return false;
    const std::optional<Contraction> shape = as_contraction(schedule().program, definition(stage));
    if (!shape || !shape->row) return false;

    const Steps before = steps();
    const auto name_of = [&](const Axis& axis) { return schedule().program.name_of(axis.var); };
    Names sides{name_of(*shape->row), name_of(shape->column)};
    dice().shuffle(sides);
    const std::string depth = name_of(dice().pick(shape->depth));
    split(stage, depth, kMatrixSide * dice().between(1, 3));
    for (const std::string& side : sides) {
      split(stage, side, kMatrixSide * dice().between(1, 2));
      split(stage, side + "o", dice().between(1, 2));
    }
    for (const std::string& loop : loop_names(stage, &Loop::reduced)) sink(stage, loop);
    for (const char* part : {"oi", "i"}) {
      for (const std::string& side : sides) sink(stage, side + part);
    }
    sink(stage, depth + "i");
    propose(stage, BindTo{sides[0] + "oi", "threadIdx.y"});
    propose(stage, BindTo{sides[1] + "oi", "threadIdx.z"});
    const int64_t buffers = dice().pick({0, 2, 3, 4});
    for (const Expr& read : *factors) {
      propose(stage,
              Share{name(read->tensor), depth + "o",
                    dice().pick({0, 1, 3}) * matrix_row(read->type), buffers, dice().percent(25)});
    }
    if (!propose(stage, Tensorize{sides[0] + "i", sides[1] + "i", depth + "i"})) {
      adopt(before);
      return false;
    }
    if (!nest(stage).level) bind_blocks(stage);
    return true;
  }

  void sink(TensorId stage, const std::string& loop) {
    move(stage, loop, nest(stage).loops.size() - 1);
  }
};

/// The position of a step that takes the schedule past the device's limits.
size_t find_excess(const Program& program, const Steps& steps, const Target& target) {
  ptrdiff_t within = 0;
  for (ptrdiff_t past = std::ssize(steps); past - within > 1;) {
    const ptrdiff_t middle = std::midpoint(within, past);
    (can_lower(program, {steps.begin(), steps.begin() + middle}, target) ? within : past) = middle;
  }
  return within;
}

/// Legality is quick to check and the device's limits are not, so they are met afterward.
Steps within_limits(const Program& program, Steps steps, const Target& target) {
  while (!steps.empty()) {
    size_t culprit = 0;
    try {
      lower(program, steps, target);
      break;
    } catch (const ScheduleError& error) {
      culprit = error.step;
    } catch (const InputError&) {
      culprit = find_excess(program, steps, target);
    }
    steps.erase(steps.begin() + static_cast<ptrdiff_t>(culprit));
  }
  return steps;
}

}  // namespace

Steps scramble_for_gpu(const Program& program, const Target& target, Dice& dice) {
  GpuScrambler scrambler(program, target, dice);
  const bool sampled = dice.percent(30) && scrambler.start_from_small_sketch();
  if (!sampled) scrambler.restructure();
  if (!sampled || dice.percent(30)) scrambler.decorate();
  return within_limits(program, scrambler.steps(), target);
}

}  // namespace strop
