#include "core/lower/target_fit.h"

#include "core/support/overloaded.h"

namespace strop {
namespace {

void check_steps_fit(const Steps& steps, const Target& target) {
  const std::optional<Gpu>& gpu = target.gpu;
  const Overloaded objection{
      [&](const Parallel&) { return gpu ? "is a GPU: use `bind`" : ""; },
      [&](const PrefetchAt&) { return gpu ? "is a GPU: use `share` with several buffers" : ""; },
      [&](const Layout&) { return gpu ? "is a GPU: use `share`" : ""; },
      [&](const BindTo&) { return gpu ? "" : "is no GPU: use `parallel`"; },
      [&](const Share&) { return gpu ? "" : "is no GPU: use `pack`"; },
      [&](const Tensorize&) { return gpu && gpu->tensor_cores ? "" : "has no tensor cores"; },
      [](const auto&) { return ""; },
  };
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string_view reason = std::visit(objection, steps[i].action);
    if (reason.empty()) continue;
    throw ScheduleError(steps, i, fmt::format("`{}` {}", target.name(), reason));
  }
}

}  // namespace

Schedule make_schedule_for(const Target& target, const Program& program, const Steps& steps) {
  check_steps_fit(steps, target);
  Schedule schedule = make_schedule(program, steps);
  for (const auto& [stage, nest] : schedule.nests) {
    const Loop* lanes = nest.vector_loop();
    if (!target.gpu || lanes == nullptr || lanes == &nest.loops.back()) continue;
    throw ScheduleError(steps, lanes->kind_step, "on a GPU it must be the innermost loop");
  }
  return schedule;
}

}  // namespace strop
