#pragma once

#include "core/schedule/schedule.h"

namespace strop {

/// The checks that need the whole schedule. Throws ScheduleError, blaming one of `steps`.
void check_legality(const Schedule& schedule, const Steps& steps);

}  // namespace strop
