#include "search/space/scrambler.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/schedule/regions.h"
#include "search/space/sketch.h"

namespace strop {
namespace {

/// Most of them divide few extents, and some exceed a small extent.
constexpr auto kFactors = std::to_array<int64_t>({1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 13, 16, 17});

/// Keeps the code of a random schedule small enough to compile in a moment.
constexpr int64_t kLongestUnrolledLoop = 6;

class RandomChooser : public Chooser {
 public:
  explicit RandomChooser(Dice& dice) : dice_(dice) {}
  int64_t choose(const Choice& choice) override { return dice_.pick(choice.options); }

 private:
  Dice& dice_;
};

Placements placements_of(const Schedule& schedule) {
  return infer_regions(schedule, nonempty_facts(schedule.program));
}

/// A bound on how often the body of a stage's first `depth` loops runs.
double count_iterations(const Schedule& schedule, const Placements& placements, TensorId stage,
                        size_t depth) {
  constexpr int64_t kTypicalSize = 32;
  const Nest& nest = schedule.nests.at(stage);
  double count = 1;
  if (nest.level) {
    const Level& level = nest.level->value;
    count = count_iterations(schedule, placements, level.stage, depth_of(schedule, level));
  }
  for (size_t d = 0; d < depth; ++d) {
    const Index& capacity = placements.at(stage).domain.capacity(nest.loops[d].var);
    const int64_t trips = evaluate(capacity, [&](Var) { return kTypicalSize; });
    count *= static_cast<double>(std::max<int64_t>(trips, 1));
  }
  return count;
}

double count_iterations(const Schedule& schedule) {
  const Placements placements = placements_of(schedule);
  double count = 0;
  for (const auto& [stage, nest] : schedule.nests) {
    count += count_iterations(schedule, placements, stage, nest.loops.size());
  }
  return count;
}

}  // namespace

Scrambler::Scrambler(const Program& program, const Target& target, Dice& dice)
    : program_(program), target_(target), dice_(dice), schedule_(make_schedule(program, {})) {}

bool Scrambler::start_from_sketch() {
  RandomChooser chooser(dice_);
  return adopt(sketch(program_, target_, chooser));
}

std::vector<TensorId> Scrambler::tensors_loaded(TensorId stage) const {
  std::vector<TensorId> tensors;
  for (const Expr& read : loads(definition(stage).values)) tensors.push_back(read->tensor);
  return tensors;
}

std::vector<TensorId> Scrambler::stages_last_first() const {
  std::vector<TensorId> ids;
  for (const Stage& stage : schedule_.program.stages) ids.push_back(stage.id());
  std::ranges::reverse(ids);
  return ids;
}

bool Scrambler::adopt(Steps steps) {
  try {
    schedule_ = make_schedule(program_, steps);
  } catch (const ScheduleError&) {
    return false;
  }
  steps_ = std::move(steps);
  return true;
}

bool Scrambler::propose(TensorId stage, Action action) {
  Steps longer = steps_;
  longer.push_back({name(stage), std::move(action)});
  return adopt(std::move(longer));
}

void Scrambler::rewrite_graph(TensorId stage) {
  if (!definition(stage).reduction) {
    if (dice_.percent(30)) propose(stage, Inline{});
    return;
  }
  // Either the partial results or their merge may be factored again.
  while (dice_.percent(25)) {
    const Var axis = dice_.pick(definition(stage).reduction->axes).var;
    const Rfactor rfactor{schedule_.program.name_of(axis), dice_.pick(kFactors),
                          "partial" + std::to_string(steps_.size())};
    const auto partial = static_cast<TensorId>(schedule_.program.tensors.size());
    if (propose(stage, rfactor) && dice_.percent(50)) stage = partial;
  }
}

bool Scrambler::split(TensorId stage, const std::string& loop, int64_t factor) {
  Split split{loop, factor, loop + "o", loop + "i"};
  if (dice_.percent(10)) {
    split.parts = 1 + static_cast<int64_t>(dice_.below(3));
    if (factor % 2 == 0 && dice_.percent(50)) split.unit = 2;
  }
  return propose(stage, split);
}

void Scrambler::fuse(TensorId stage) {
  const std::vector<Loop>& loops = nest(stage).loops;
  if (loops.size() < 2) return;
  const size_t outer = dice_.below(loops.size() - 1);
  const std::string fused = "f" + std::to_string(steps_.size());
  if (propose(stage, Fuse{name(loops[outer]), name(loops[outer + 1]), fused}) &&
      dice_.percent(50)) {
    split(stage, fused, dice_.pick(kFactors));
  }
}

void Scrambler::reorder(TensorId stage) {
  std::vector<std::string> loops;
  for (const Loop& loop : nest(stage).loops) loops.push_back(name(loop));
  if (loops.size() < 2) return;
  dice_.shuffle(loops);
  if (dice_.percent(40)) loops.resize(2);
  propose(stage, Reorder{std::move(loops)});
}

/// Splits off a vector's worth of some loop, or an awkward amount, and moves it innermost.
void Scrambler::vectorize_part(TensorId stage) {
  const int64_t lanes = target_.lanes(schedule_.program.lane_type(definition(stage)));
  const int64_t width = dice_.pick<int64_t>({lanes, lanes, 2 * lanes, lanes + 1, 3, 8});
  const std::string whole = any_loop(stage);
  if (!split(stage, whole, width)) return;

  const std::string inner = whole + "i";
  std::vector<std::string> order;
  for (const Loop& loop : nest(stage).loops) order.push_back(name(loop));
  if (order.back() != inner) {
    std::erase(order, inner);
    order.push_back(inner);
    propose(stage, Reorder{std::move(order)});
  }
  propose(stage, Vectorize{inner});
}

void Scrambler::reshape_loops(TensorId stage) {
  if (nest(stage).loops.empty()) return;
  for (int left = dice_.between(0, 4); left > 0; --left) {
    switch (dice_.below(4)) {
      case 0: fuse(stage); break;
      case 1: reorder(stage); break;
      default: {
        const std::string loop = any_loop(stage);
        split(stage, loop, dice_.pick(kFactors));
      }
    }
  }
  if (dice_.percent(50)) vectorize_part(stage);
}

/// The loops of the stages that read `tensor`, and the loops that those are computed at.
std::vector<Level> Scrambler::levels_round_readers(TensorId tensor) const {
  std::vector<Level> levels;
  for (const Stage& reader : schedule_.program.stages) {
    const std::vector<Expr> reads = loads(reader);
    if (std::ranges::none_of(
            reads, [&](const Expr& read) { return definition(tensor).defines(read->tensor); })) {
      continue;
    }
    const Nest& host = nest(reader.id());
    for (const Loop& loop : host.loops) levels.push_back({reader.id(), loop.var});
    if (host.level) levels.push_back(host.level->value);
  }
  return levels;
}

void Scrambler::place(TensorId stage) {
  // Nested recomputation multiplies, and could keep a large kernel running for hours.
  constexpr double kMostGrowth = 4;
  constexpr double kNegligible = 2e6;
  const double budget = std::max(kMostGrowth * count_iterations(schedule_), kNegligible);

  std::vector<Level> levels = levels_round_readers(stage);
  dice_.shuffle(levels);
  for (const Level& level : levels) {
    if (!propose(stage, ComputeAt{name(level.stage), schedule_.program.name_of(level.loop)})) {
      continue;
    }
    if (count_iterations(schedule_) <= budget) return;
    adopt(Steps(steps_.begin(), steps_.end() - 1));
  }
}

void Scrambler::unroll(TensorId stage) {
  const Loop loop = dice_.pick(nest(stage).loops);
  const auto length = placements_of(schedule_).at(stage).domain.capacity(loop.var).as_constant();
  const bool whole = length && *length <= kLongestUnrolledLoop;
  propose(stage, Unroll{name(loop), whole ? 0 : dice_.between(2, 3)});
}

void Scrambler::attach_buffers(TensorId stage) {
  if (definition(stage).reduction && dice_.percent(50)) {
    propose(stage, AccumulateAt{any_loop(stage)});
  }
  const std::vector<TensorId> touched = tensors_loaded(stage);
  while (!touched.empty() && dice_.percent(33)) {
    propose(stage, Pack{name(dice_.pick(touched)), any_loop(stage)});
  }
}

}  // namespace strop
