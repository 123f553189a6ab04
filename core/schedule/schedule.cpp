#include "core/schedule/schedule.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/schedule/apply.h"
#include "core/schedule/legality.h"
#include "core/schedule/text.h"

namespace strop {
namespace {

void remove_unused_stages(Schedule& schedule) {
  Program& program = schedule.program;
  std::set<TensorId> needed;
  for (const Stage& stage : std::views::reverse(program.stages)) {
    const auto is_needed = [&](TensorId result) { return needed.contains(result); };
    if (program.has_output(stage) || std::ranges::any_of(stage.results, is_needed)) {
      needed.merge(tensors_read(stage));
    } else {
      schedule.nests.erase(stage.id());
    }
  }
  std::erase_if(program.stages,
                [&](const Stage& stage) { return !schedule.nests.contains(stage.id()); });
}

}  // namespace

ScheduleError::ScheduleError(const Steps& steps, size_t position, const std::string& cause)
    : InputError("cannot apply `{}`: {}", to_string(steps.at(position)), cause),
      step(position),
      reason(cause) {}

size_t Nest::depth_of(Var var) const {
  return std::ranges::find(loops, var, &Loop::var) - loops.begin();
}

size_t Nest::accumulator_depth() const {
  if (accumulator) return depth_of(accumulator->value) + 1;
  // Outside every reduced loop that has only a register tile in it.
  size_t outermost = loops.size();
  for (size_t depth = loops.size(); depth-- > 0;) {
    if (loops[depth].reduced) {
      outermost = depth;
    } else if (!loops[depth].is_static()) {
      break;
    }
  }
  return outermost;
}

Schedule apply_steps(const Program& program, const Steps& steps) {
  Schedule schedule{.program = program};
  for (const Stage& stage : program.stages) schedule.nests[stage.id()] = plain_nest(stage);
  for (size_t i = 0; i < steps.size(); ++i) {
    try {
      const StageEditor editor(schedule, steps[i].stage, i);
      std::visit([&](const auto& action) { strop::apply(action, editor); }, steps[i].action);
    } catch (const InputError& error) {
      throw ScheduleError(steps, i, error.what());
    }
  }
  return schedule;
}

Schedule make_schedule(const Program& program, const Steps& steps) {
  Schedule schedule = apply_steps(program, steps);
  remove_unused_stages(schedule);
  check_legality(schedule, steps);
  return schedule;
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
