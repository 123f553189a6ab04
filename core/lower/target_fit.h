#pragma once

#include "core/schedule/schedule.h"
#include "core/target/target.h"

namespace strop {

/// Like `make_schedule`, and also refuses a step that the target has no means to carry out.
Schedule make_schedule_for(const Target& target, const Program& program, const Steps& steps);

}  // namespace strop
