// Slurm, through `sbatch` and `squeue` alone: a cluster need not keep accounts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace strop::cli {

/// The text of `--slurm` as words for sbatch. Throws InputError for one that Strop must set itself.
std::vector<std::string> sbatch_options(const std::string& text);

struct JobArray {
  std::string name;  ///< No other array has it.
  std::vector<size_t> jobs;
  std::string script;      ///< Its path.
  std::string log_folder;  ///< Job N appends to N.log there.
  // The user's options override these two.
  std::optional<double> seconds;
  std::optional<int> cores;
  std::vector<std::string> options;
};

/// Returns sbatch's warnings. Throws InputError if the array is surely not in the queue, as when
/// there is no sbatch or Slurm refuses it, and Error if nobody can tell.
std::string submit(const JobArray& array);

/// Stands for the jobs that were cancelled together before they started: Slurm drops their numbers.
inline constexpr size_t kRestOfArray = SIZE_MAX;

struct QueuedJob {
  size_t index = kRestOfArray;
  std::string state;   ///< Such as `PENDING`.
  std::string reason;  ///< Why it waits.

  /// A requeued job has not.
  bool has_ended() const;
};

/// The jobs of that array which Slurm remembers: for some minutes, that includes those that ended.
/// Throws Error if Slurm cannot say, or a StopRequest ends the wait.
std::vector<QueuedJob> queued_jobs(const std::string& name);

}  // namespace strop::cli
