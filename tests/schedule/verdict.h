#pragma once

#include <string>

#include "core/schedule/schedule.h"
#include "core/schedule/text.h"

namespace strop {

/// Why the schedule is refused, or "legal".
inline std::string verdict(const Program& program, const std::string& schedule) {
  try {
    make_schedule(program, parse_steps({"schedule", schedule}));
  } catch (const ScheduleError& error) {
    return error.reason;
  }
  return "legal";
}

}  // namespace strop
