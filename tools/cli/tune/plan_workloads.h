// From what the user typed to workloads that are distinct, and known to be fit to tune.
// Their requests do not yet say how to search.
#pragma once

#include <vector>

#include "tools/cli/input/plan_file.h"
#include "tools/cli/tune/plan.h"

namespace strop::cli {

/// KERNEL at each `--size`. Throws InputError at the first problem.
std::vector<PlannedWorkload> workloads_of_flags(const CommonOptions& common,
                                                const Assignments& inputs, Machine machine);

/// Each entry at each of its shapes, but for those that it adds to `problems`. A workload that is
/// named several times has the sum of the weights.
std::vector<PlannedWorkload> workloads_of_file(const PlanFile& file, Problems& problems,
                                               const CommonOptions& common, Machine machine);

}  // namespace strop::cli
