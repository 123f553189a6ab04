// Records as the commands and the dashboard present them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "db/records.h"
#include "ui/json.h"

namespace strop {

/// A program's record, read back.
struct StoredProgram {
  ProgramRecord record;
  std::optional<Program> program;  ///< Absent if the record is damaged.
  std::string damage;
  size_t recency = 0;  ///< Greater for a program that was tuned later.
};

StoredProgram read_program(const ProgramRecord& record);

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

/// The object that `best`, `log` and the dashboard give for a trial, and its members.
Json trial_json(const StoredWorkload& workload, const TrialRecord& trial);
std::vector<Json::Member> trial_members(const StoredWorkload& workload, const TrialRecord& trial);

}  // namespace strop
