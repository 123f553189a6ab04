#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "strop/error.h"
#include "strop/function.h"
#include "strop/kernel.h"
#include "strop/schedule.h"
#include "strop/target.h"

namespace strop::dsl {

struct TuneProgress {
  int64_t trials = 0;  ///< Of this call, failures included.
  int64_t failures = 0;
  double elapsed_seconds = 0;
  std::optional<double> best_seconds;
  std::optional<double> seconds_left;  ///< Of the budget.
  std::optional<int64_t> trials_left;
};

struct TuneOptions {
  Target target{};

  /// Takes the tensors out of the caches before each timed call.
  bool cold_cache = false;

  /// Inputs that never change, such as weights. On a CPU they are packed before the timed calls,
  /// and the result's schedule has them marked.
  std::set<std::string> constants{};

  /// The sizes that the shapes of `inputs` do not settle.
  Sizes sizes{};

  /// Real data by parameter name, which is copied and never changed. The rest is made up.
  std::map<std::string, Argument> inputs{};

  /// The search ends when either is spent, or when it converges. With neither, it has a minute.
  std::optional<double> seconds{};
  std::optional<int64_t> trials{};

  uint64_t seed = 0;

  /// The SQLite file that the search goes on from and adds to. If empty, nothing is kept.
  std::string database{};

  /// Called on the caller's thread, at the start and after each trial.
  std::function<void(const TuneProgress&)> progress{};

  /// Called likewise, with a line for each decision, and with those that the user should see.
  std::function<void(const std::string&)> log{};
  std::function<void(const std::string&)> notice{};

  /// The search ends soon after this is set, from any thread or a signal handler.
  const std::atomic<bool>* stop = nullptr;
};

struct TuneResult {
  Schedule schedule;  ///< The fastest, for the tuned sizes.
  double seconds;     ///< Its time for one call.

  /// The default schedule's time, taken beside it. Empty if the search was stopped first.
  std::optional<double> default_seconds;

  int64_t trials;  ///< Of this call, failures included.
  int64_t failures;
};

/// Searches for the function's fastest schedule on one shape. Each candidate is checked against
/// the reference and timed in another process. Searches in one process take turns.
/// Throws Error if no candidate has worked by the end.
TuneResult tune(const Function& function, const TuneOptions& options,
                Where where = Where::current());

}  // namespace strop::dsl
