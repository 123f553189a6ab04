// The database as the commands read it: workloads picked by the common flags, and their winners.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/support/error.h"
#include "db/database.h"
#include "search/tuner/winners.h"
#include "tools/cli/common/options.h"
#include "ui/stored.h"

namespace strop::cli {

InputError no_database(const CommonOptions& common);

/// Opens `--db` for reading, or throws no_database.
Database open_database(const CommonOptions& common);

/// The workloads that `--workload`, `--kernel`, `--size` and the other filters leave, oldest
/// first. `cpu` and `cuda` stand for every instruction set, and an ordinal for that GPU's model.
std::vector<StoredWorkload> select_workloads(const Database& database, const CommonOptions& common);

// Those of search/tuner/winners.h, with their notes on standard error.
std::optional<TrialRecord> best_intact_trial(const Database& database, RecordId workload);
std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program);
void note_stale(const Database& database, const std::vector<TrialRecord>& winners);

}  // namespace strop::cli
