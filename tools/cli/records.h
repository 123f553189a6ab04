// The database as the commands read it: workloads picked by the common flags, and their winners.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "db/database.h"
#include "tools/cli/commands.h"
#include "ui/json.h"

namespace strop::cli {

/// A program's record, read back.
struct StoredProgram {
  ProgramRecord record;
  std::optional<Program> program;  ///< Absent if the record is damaged.
  std::string damage;
  size_t recency = 0;  ///< Greater for a program that was tuned later.
};

/// A workload with the records that it refers to.
struct StoredWorkload {
  WorkloadRecord record;
  std::shared_ptr<const StoredProgram> stored;
  DeviceRecord device;

  const std::string& kernel() const { return stored->record.name; }

  /// In the kernel's own order: `M=128,K=768,N=768`.
  std::string sizes_text() const;

  /// `cpu:avx2`, or `cuda:sm_90, cold`.
  std::string target_text() const;

  /// A dash for a GPU.
  std::string threads_text() const;

  bool is_on_gpu() const { return !record.target.starts_with("cpu"); }
};

/// Opens `--db` for reading. Throws InputError if there is no such database.
Database open_database(const CommonOptions& common);

/// The workloads that `--kernel`, `--size`, `--target`, `--threads` and `--cache` leave, oldest
/// first. `cpu` and `cuda` stand for every instruction set, and an ordinal for that GPU's model.
std::vector<StoredWorkload> select_workloads(const Database& database, const CommonOptions& common);

/// The latest incumbent that is not damaged. Each damaged one that it passes is named in a note.
std::optional<TrialRecord> best_intact_trial(const Database& database, RecordId workload);

struct Winner {
  TrialRecord trial;
  Steps steps;
};

/// Like best_intact_trial, and also passes over a schedule that no longer suits the program.
std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program);

/// The object that `best` and `log` print for a trial.
Json trial_json(const StoredWorkload& workload, const TrialRecord& trial);

}  // namespace strop::cli
