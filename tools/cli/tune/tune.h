// `strop tune`, on this machine.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>

#include "tools/cli/common/options.h"

namespace strop::cli {

struct TuneOptions {
  std::optional<double> seconds;  ///< For all the workloads together.
  std::optional<std::time_t> until;
  std::optional<int64_t> trials;  ///< For each workload.
  std::optional<int> jobs;
  std::optional<Shard> shard;
  bool dry_run = false;
  std::optional<std::string> strategy;
  Assignments inputs;
};

int tune_command(const CommonOptions& common, const TuneOptions& options);

}  // namespace strop::cli
