// `strop tune --slurm`, which runs the shards of a plan as a job array and merges their records.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/tune/tune.h"

namespace strop::cli {

struct SlurmOptions {
  std::optional<std::vector<std::string>> sbatch;  ///< Absent without `--slurm`.
  std::optional<size_t> jobs;
  std::vector<std::string> arguments;  ///< Those of `strop tune` that say what to tune, and how.
};

int slurm_command(const CommonOptions& common, const TuneOptions& tune,
                  const SlurmOptions& options);

}  // namespace strop::cli
