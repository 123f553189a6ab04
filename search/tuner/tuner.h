#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/array.h"
#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "db/records.h"
#include "measure/cache_state.h"
#include "measure/deadlines.h"
#include "measure/worker.h"
#include "search/strategy/strategy.h"

namespace strop {

class Database;

/// The search ends when either part is spent. With neither, it runs until it converges.
struct Budget {
  std::optional<double> seconds;  ///< Wall time, set-up included.
  std::optional<int64_t> trials;
};

/// One workload, and how to search for its best schedule.
struct TuneRequest {
  Program program;     ///< With symbolic sizes.
  std::string source;  ///< The text that it came from, for the database to keep.
  std::string source_name;
  Sizes sizes;
  Target target;  ///< A GPU's is from `resolve_target`.
  CacheState cache = CacheState::Warm;
  Budget budget;
  uint64_t seed = 0;
  StrategyKind strategy = StrategyKind::Evolutionary;
  std::map<std::string, Array> inputs;  ///< Real data by parameter name. The rest is made up.
  WorkerCommand worker;                 ///< `{"/proc/self/exe", "worker"}` for the command line.
  std::optional<int> compilers;  ///< How many may work at once. By default, one for each core.
  Deadlines deadlines;
};

struct TuneProgress {
  int64_t trials = 0;  ///< Of this call, failures included.
  int64_t failures = 0;
  int64_t noisy_trials = 0;    ///< Those timed while the machine was busy or throttled.
  int64_t earlier_trials = 0;  ///< What the database already held for the workload.
  std::optional<double> best_seconds;
  std::optional<double> default_seconds;  ///< At the pace of the best. Known only at the end.
  std::optional<double> share_of_peak;    ///< The roofline's time over the best. A GPU has none.
  double elapsed_seconds = 0;
  std::optional<double> seconds_left;
  std::optional<int64_t> trials_left;
};

/// How the caller watches and interrupts a search. Each part may be left empty.
struct TuneMonitor {
  const std::atomic<bool>* stop = nullptr;  ///< A signal handler may set it. Polled every 50 ms.
  std::function<void(const TuneProgress&)> progress;  ///< At the start and after each trial.
  std::function<void(const std::string&)> log;        ///< One line for each decision.
  std::function<void(const std::string&)> notice;     ///< A line that the user should always see.
};

enum class TuneEnd : uint8_t {
  TimeSpent,
  TrialsSpent,
  Converged,    ///< Nothing near the best was faster for a long while.
  AtLimit,      ///< The best runs at the machine's arithmetic peak.
  Exhausted,    ///< Every schedule of the space has been tried.
  Interrupted,  ///< The same request goes on with the rest of the budget.
  Failed,       ///< No candidate worked.
};

/// As a phrase: "the time was spent".
std::string to_string(TuneEnd end);

/// As a word for scripts and the database, which stays when the phrase changes: "time".
std::string key_of(TuneEnd end);

/// From that word. Throws InputError for any other.
TuneEnd parse_end(const std::string& key);

struct TuneResult {
  TuneEnd end = TuneEnd::TimeSpent;
  std::string cause;  ///< Why the candidates failed, if the end is Failed.
  TuneProgress progress;
  int64_t workload = 0;  ///< Its id in the database.
  std::optional<Steps> best;
  std::vector<BaselineRecord> baselines;  ///< Of the best, as `Database::baselines` gives them.
};

/// Searches for the workload's fastest schedule, and records each trial as soon as it is over.
/// It goes on from the trials in the database, and repeats none but a stale winner.
/// Throws InputError for bad sizes or inputs, and Error if no worker can be set up.
TuneResult tune(const TuneRequest& request, Database& database, const TuneMonitor& monitor = {});

}  // namespace strop
