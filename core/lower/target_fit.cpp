#include "core/lower/target_fit.h"

#include "core/schedule/schedule.h"
#include "core/support/overloaded.h"

namespace strop {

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

}  // namespace strop
