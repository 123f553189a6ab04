#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "tools/cli/slurm/folder.h"

namespace strop::cli {

/// By job, for those that Slurm still remembered when they had ended: `TIMEOUT`, for one.
using EndStates = std::map<size_t, std::string>;

/// Shows the array's progress until none of its jobs can run again. Empty after a StopRequest.
std::optional<EndStates> watch_jobs(const std::string& name, const JobFolder& folder);

}  // namespace strop::cli
