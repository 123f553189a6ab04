// What one `strop tune` is to do, whether a plan file or flags say it.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <vector>

#include "search/campaign/campaign.h"
#include "tools/cli/tune/tune.h"

namespace strop::cli {

struct PlannedWorkload : WeightedRequest {
  Assignments defines;
  bool names_threads = false;  ///< If not, it uses every core of the machine that tunes it.
};

struct Plan {
  std::vector<PlannedWorkload> workloads;  ///< At least one, and no two are the same workload.
  std::optional<double> seconds;
  std::optional<std::time_t> until;
  bool from_file = false;
};

/// Where a plan will run. Another machine's devices, memory and database are not checked.
enum class Machine : uint8_t { This, Other };

/// Reads KERNEL as a plan if it ends in `.json` or `.jsonc`. It changes no file.
/// Throws InputError for bad flags, and ListedErrors with all the problems of a plan file.
Plan load_plan(const CommonOptions& common, const TuneOptions& options, Machine machine);

/// Finds what opening it would, without making it. SQLite also writes its log beside it.
void require_writable_database(const std::string& path);

/// The most shards that the plan can be cut into with none left empty.
size_t most_shards(const Plan& plan);

/// Workloads with about a `count`th of the weighted work, and the whole budget. Every machine cuts
/// a plan in the same way.
Plan shard_of(const Plan& plan, size_t index, size_t count);

/// With no budget at all, it gets a minute for each workload.
Campaign campaign_of(const Plan& plan);

}  // namespace strop::cli
