#include "core/schedule/schedule.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "core/schedule/apply.h"
#include "core/schedule/legality.h"
#include "core/schedule/text.h"

namespace strop {
namespace {

constexpr int kMostStepsOfAStage = 200;

bool is_named(const std::string& tensor, const Steps& steps) {
  return std::ranges::any_of(steps, [&](const Step& step) {
    const auto* compute = std::get_if<ComputeAt>(&step.action);
    return step.stage == tensor || (compute != nullptr && compute->consumer == tensor);
  });
}

/// Keeps the stages that an output depends on, or that one of `steps` names.
Program without_unused_stages(Program program, const Steps& steps) {
  std::set<TensorId> needed;
  const auto is_needed = [&](TensorId result) {
    return program.is_output(result) || needed.contains(result) ||
           is_named(program.tensor(result).name, steps);
  };
  for (size_t i = program.stages.size(); i-- > 0;) {
    if (std::ranges::any_of(program.stages[i].results, is_needed)) {
      needed.merge(tensors_read(program.stages[i]));
    } else {
      program.stages.erase(program.stages.begin() + static_cast<ptrdiff_t>(i));
    }
  }
  return program;
}

}  // namespace

ScheduleError::ScheduleError(const Steps& steps, size_t position, const std::string& cause)
    : InputError("cannot apply `{}`: {}", to_string(steps.at(position)), cause),
      step(position),
      reason(cause) {}

size_t Nest::depth_of(Var var) const {
  return std::ranges::find(loops, var, &Loop::var) - loops.begin();
}

size_t Nest::depth_of(LoopKind kind) const {
  return std::ranges::find(loops, kind, &Loop::kind) - loops.begin();
}

const Loop* Nest::vector_loop() const {
  const size_t depth = depth_of(LoopKind::Vector);
  return depth < loops.size() ? &loops[depth] : nullptr;
}

bool Nest::reduces_across_threads() const {
  return std::ranges::any_of(
      loops, [](const Loop& loop) { return loop.reduced && loop.kind == LoopKind::Thread; });
}

std::vector<Var> Nest::outer_vars(size_t depth) const {
  std::vector<Var> vars;
  for (size_t d = 0; d < depth; ++d) vars.push_back(loops[d].var);
  return vars;
}

size_t Nest::accumulator_depth() const {
  if (accumulator) return depth_of(accumulator->value) + 1;
  // Outside every reduced loop that has only a register tile in it.
  size_t outermost = loops.size();
  for (size_t depth = loops.size(); depth-- > 0;) {
    if (loops[depth].reduced) {
      outermost = depth;
    } else if (!loops[depth].is_static() && loops[depth].kind != LoopKind::Thread) {
      break;
    }
  }
  return reduces_across_threads() ? std::min(outermost, depth_of(LoopKind::Thread)) : outermost;
}

Schedule apply_steps(const Program& program, const Steps& steps) {
  Schedule schedule{.program = program};
  for (const Stage& stage : program.stages) schedule.nests[stage.id()] = plain_nest(stage);
  std::map<std::string_view, int> counts;
  for (size_t i = 0; i < steps.size(); ++i) {
    try {
      if (++counts[steps[i].stage] > kMostStepsOfAStage) {
        throw InputError("the limit is {} steps on one stage", kMostStepsOfAStage);
      }
      const StageEditor editor(schedule, steps[i].stage, i);
      std::visit([&](const auto& action) { strop::apply(action, editor); }, steps[i].action);
    } catch (const InputError& error) {
      throw ScheduleError(steps, i, error.what());
    }
  }
  return schedule;
}

Schedule make_schedule(const Program& program, const Steps& steps) {
  // A stage that never runs must not stand in a step's way.
  Schedule schedule = apply_steps(without_unused_stages(program, steps), steps);
  schedule.program = without_unused_stages(std::move(schedule.program), {});
  std::erase_if(schedule.nests,
                [&](const auto& nest) { return schedule.program.producer(nest.first) == nullptr; });
  check_legality(schedule, steps);
  return schedule;
}

const Stage& outermost_host(const Schedule& schedule, const Stage& stage) {
  const Stage* host = &stage;
  while (const auto& level = schedule.nests.at(host->id()).level) {
    host = schedule.program.producer(level->value.stage);
  }
  return *host;
}

bool is_inside_threads(const Schedule& schedule, const Level& level) {
  const Nest& host = schedule.nests.at(level.stage);
  return host.depth_of(LoopKind::Thread) <= host.depth_of(level.loop) ||
         (host.level && is_inside_threads(schedule, host.level->value));
}

bool is_legal(const Program& program, const Steps& steps) {
  try {
    make_schedule(program, steps);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace strop
