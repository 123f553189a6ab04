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

/// A run that was killed had no chance to say so, and stays Running. A Paused one waits for its
/// plan's next turn.
enum class RunState : uint8_t { Running, Paused, Interrupted, Finished };

/// A live tuner saves its run at least this often, even in the middle of a long trial.
inline constexpr double kHeartbeatSeconds = 2;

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
  double updated_at = 0;  ///< Given by the database, each time that the run is saved.
  /// Empty while it runs. Then `time`, `trials`, `converged`, `limit`, `exhausted`, `interrupted`
  /// or `failed`.
  std::string ending;
  std::string owner;  ///< Names the process that last worked on it.

  /// Whether its tuner is at work at the time stamp `now`. If not, a Running one was killed.
  bool is_live(double now) const {
    return state == RunState::Running && now - updated_at < 5 * kHeartbeatSeconds;
  }
};

/// One budget that several workloads share, kept until it is spent.
struct CampaignRecord {
  RecordId id = 0;
  std::string digest;  ///< Of the budget and the workloads.
  std::string owner;   ///< Names the process at work on it. Empty if that has left it.
  double spent_seconds = 0;
  std::vector<RecordId> runs;  ///< By workload, with 0 for one that has none yet.
  double updated_at = 0;       ///< Given by the database.
};

/// The status of a trial that ran and gave the right answer. Any other names a kind of failure.
inline constexpr std::string_view kTrialOk = "ok";

/// The status that a trial is read with if part of its row is damaged.
inline constexpr std::string_view kTrialDamaged = "damaged";

/// One attempt at one schedule. Once it is added, only `Database::crown_trial` changes it.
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
  int64_t number = 0;      ///< Among its workload's trials, from 1. Given by the database.
  std::optional<double> predicted;  ///< The `seconds` that the cost model expected beforehand.
  /// The roofline's time over its own, taken in paired rounds when a run ended with it as the best.
  std::optional<double> share_of_peak;
  std::optional<double> speedup;  ///< The default schedule's time over its own, taken likewise.
  std::string compiler;  ///< The versions of all that made its code. Under others it is stale.

  bool ok() const { return status == kTrialOk; }
};

/// The little of a trial that a search keeps in memory.
struct TrialOutline {
  RecordId id = 0;
  std::string schedule_digest;
  std::string code_digest;
  std::optional<double> seconds;  ///< Absent for a failure.
  std::optional<double> ratio;
  std::optional<RecordId> against;
};

/// A vendor's library timed in paired rounds beside a trial, or the reason why it was not.
/// The trial and the library identify it.
struct BaselineRecord {
  RecordId trial = 0;
  std::string library;  ///< `OpenBLAS`, `MKL` or `cuBLAS`. Empty if the reason holds for them all.
  std::string version;  ///< As the library gives it.
  std::optional<double> ratio;  ///< Its time over the trial's: under 1, the library wins.
  double ratio_low = 0;         ///< The lower quartile of the rounds' ratios.
  double ratio_high = 0;        ///< The upper quartile.
  int64_t rounds = 0;
  std::string message;    ///< Why there is no ratio.
  double created_at = 0;  ///< Given by the database.
};

/// A record that is not as Strop wrote it.
struct Damage {
  std::string record;  ///< Such as `trial`.
  RecordId id = 0;     ///< A baseline has its trial's, and the `file` has none.
  std::string cause;
};

}  // namespace strop
