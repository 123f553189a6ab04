// The database as the commands read it: workloads picked by the common flags, and their winners.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/support/error.h"
#include "db/database.h"
#include "tools/cli/commands.h"
#include "ui/stored.h"

namespace strop::cli {

InputError no_database(const CommonOptions& common);

/// Opens `--db` for reading, or throws no_database.
Database open_database(const CommonOptions& common);

/// The workloads that `--workload`, `--kernel`, `--size` and the other filters leave, oldest
/// first. `cpu` and `cuda` stand for every instruction set, and an ordinal for that GPU's model.
std::vector<StoredWorkload> select_workloads(const Database& database, const CommonOptions& common);

/// The latest incumbent that is not damaged, and stale only if all are. Each damaged one that it
/// passes is named in a note.
std::optional<TrialRecord> best_intact_trial(const Database& database, RecordId workload);

struct Winner {
  TrialRecord trial;
  Steps steps;
};

/// Like best_intact_trial, and also passes over a schedule that no longer suits the program.
std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program);

/// Names those that are stale in a note.
void note_stale(const Database& database, const std::vector<TrialRecord>& winners);

}  // namespace strop::cli
