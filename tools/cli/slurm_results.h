// What the jobs of an array leave behind, once none of them runs.
#pragma once

#include <vector>

#include "db/database.h"
#include "tools/cli/plan.h"
#include "tools/cli/slurm_folder.h"

namespace strop::cli {

/// The workloads of the jobs that left a summary, in the plan's order, with the nodes' targets.
struct JobResults {
  Plan plan;
  std::vector<TuneResult> results;
  bool all_merged = true;
};

/// Merges the database of each of that many jobs. One that cannot be read is reported and skipped.
JobResults gather_results(const Plan& plan, size_t jobs, const JobFolder& folder,
                          Database& database);

}  // namespace strop::cli
