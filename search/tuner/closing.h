// The end of a search. Among hundreds of candidates one wins by luck, or in a moment that suited
// it, so the leaders meet again. The winner is then timed beside what a user would compare it with.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "db/database.h"
#include "measure/limits.h"
#include "measure/referee.h"
#include "measure/vendor/vendor.h"
#include "search/tuner/finalists.h"
#include "search/tuner/shared_history.h"

namespace strop {

/// What closing takes, in seconds. It grows with the search, so that a quick one stays quick.
struct ClosingTimes {
  double play_offs = 0;
  double series = 0;        ///< Of each measurement of the winner, at most.
  double measurements = 0;  ///< All of them, with their checks and their fewest rounds.
};

/// About how long an unhurried closing takes, after a search of that many seconds.
double closing_seconds(double search_seconds, double best_seconds);

/// Closes the search of one workload, once the referee has an incumbent.
class Closing {
 public:
  struct Parts {
    Database& database;
    SharedHistory& history;
    Finalists& finalists;
    Referee& referee;
    std::function<void(const std::string&)> log;
  };

  Closing(Parts parts, VendorChoice choice)
      : parts_(std::move(parts)), choice_(std::move(choice)) {}

  /// After a search of that many seconds. To fit in `most_seconds`, the play-offs give way first.
  /// The fewest rounds of the measurements never do.
  ClosingTimes times(double search_seconds, std::optional<double> most_seconds = {}) const;

  /// Each result is in the history and the database as soon as it is known. `bound` is empty for a
  /// GPU. Throws Cancelled and Overtaken.
  void run(const ClosingTimes& times, std::optional<Bound> bound);

 private:
  void play_off(double seconds);
  void meet_challengers(double seconds);
  void try_rival(const Finalists::Finalist& rival, double seconds);
  void meet_default(double seconds);
  double compare_with_default(RecordId trial, double seconds);
  void measure_share_of_peak(Bound bound, double seconds);
  void meet_libraries(double seconds);
  std::optional<BaselineRecord> meet_library(Vendor vendor, double seconds);
  void settle(const TrialRecord& rival, const Series& series);
  const TrialRecord& best() const { return parts_.history.known().best().value(); }

  Parts parts_;
  VendorChoice choice_;
};

}  // namespace strop
