#pragma once

#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// Throws ScheduleError for a step that the target has no means to carry out.
void check_steps_fit(const Steps& steps, const Target& target);

}  // namespace strop
