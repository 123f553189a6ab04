// The rows of the database as plain values. Times are in seconds, and time stamps count them from
// the Unix epoch. An `id` is given by the database, and ignored in a record that is being added.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace strop {

using RecordId = int64_t;

/// A GPU, or a processor used with one instruction set. The name and the target identify it.
struct DeviceRecord {
  RecordId id = 0;
  std::string name;
  std::string target;                     ///< Such as `cpu:avx2`.
  std::map<std::string, int64_t> caches;  ///< Bytes, under `line`, `l1`, `l2` and `l3`.
  std::map<std::string, double> limits;   ///< Ceilings, under names of the measurer's.
  std::string driver;                     ///< The one that a GPU was last tuned with.
};

/// What a kernel computes, complete enough that nothing later needs the file it came from.
struct ProgramRecord {
  RecordId id = 0;
  std::string name;
  std::string text;       ///< Serialized, with symbolic sizes. Its digest identifies the record.
  std::string structure;  ///< A digest shared by programs that differ only in names.
  std::string source;
  std::string source_name;
};

/// The conditions under which times can be compared. All of the fields identify it.
struct WorkloadRecord {
  RecordId id = 0;
  RecordId program = 0;
  RecordId device = 0;
  std::map<std::string, int64_t> sizes;
  std::string target;
  int threads = 1;
  std::string cache = "warm";       ///< Or `cold`, if it is flushed before each timed call.
  std::set<std::string> constants;  ///< The inputs that may be packed once, before the timed calls.
};

/// A run that was killed had no chance to say so, and stays Running.
enum class RunState : uint8_t { Running, Interrupted, Finished };

/// One budget spent on one workload, perhaps over several invocations of the tuner.
struct RunRecord {
  RecordId id = 0;
  RecordId workload = 0;
  std::optional<double> budget_seconds;  ///< Absent: no limit.
  std::optional<int64_t> budget_trials;  ///< Absent: no limit.
  double spent_seconds = 0;
  int64_t spent_trials = 0;
  uint64_t seed = 0;
  std::string strategy;
  RunState state = RunState::Running;
  std::string version;    ///< Of Strop.
  double started_at = 0;  ///< Given by the database.
};

/// The status of a trial that ran and gave the right answer. Any other names a kind of failure.
inline constexpr std::string_view kTrialOk = "ok";

/// The status that a trial is read with if part of its row is damaged.
inline constexpr std::string_view kTrialDamaged = "damaged";

/// One attempt at one schedule. It never changes once it is added.
struct TrialRecord {
  RecordId id = 0;
  RecordId run = 0;
  RecordId workload = 0;
  std::string schedule;                    ///< In the text form.
  std::map<std::string, int64_t> choices;  ///< The answers that led the sketch to the schedule.
  std::string code_digest;                 ///< Of the lowered code; empty if it was not lowered.
  std::string status;
  std::string message;              ///< The cause of a failure.
  std::optional<double> seconds;    ///< Of one call.
  std::optional<double> ratio;      ///< Its time over that of `against`, in paired rounds.
  std::optional<RecordId> against;  ///< The trial that was timed beside it.
  std::vector<double> samples;      ///< Seconds a call, in each round.
  std::optional<double> error;      ///< The largest that the check found.
  double compile_seconds = 0;
  bool incumbent = false;  ///< It became the best: it was the first, or it won its rematch.
  double created_at = 0;   ///< Given by the database.
  std::optional<double> predicted;  ///< The `seconds` that the cost model expected beforehand.

  bool ok() const { return status == kTrialOk; }
};

}  // namespace strop
