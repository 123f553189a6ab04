// What the jobs of an array leave behind, once none of them runs.
#pragma once

#include <string>
#include <vector>

#include "db/database.h"
#include "tools/cli/slurm/folder.h"
#include "tools/cli/tune/plan.h"

namespace strop::cli {

/// `cpu`, `cuda` or `opencl`: as much of a target as a node and a login node agree on.
std::string target_kind(const Target& target);

/// The workloads in the plan's order, with the nodes' targets. One that no job has reached keeps
/// the plan's, and is Interrupted.
struct JobResults {
  Plan plan;
  std::vector<TuneResult> results;
  bool all_merged = true;
};

/// Merges the database of each of that many jobs. One that cannot be read is reported and skipped.
JobResults gather_results(const Plan& plan, size_t jobs, const JobFolder& folder,
                          Database& database);

}  // namespace strop::cli
