#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "db/database.h"
#include "measure/compile_pool.h"
#include "measure/referee.h"
#include "measure/stopwatch.h"
#include "search/tuner/candidate_queue.h"
#include "search/tuner/closing.h"
#include "search/tuner/finalists.h"
#include "search/tuner/history.h"
#include "search/tuner/limit_watch.h"
#include "search/tuner/run_account.h"
#include "search/tuner/tuner.h"

namespace strop {

/// The search of one workload, a trial at a time: `begin`, `step` until it gives an end, `close`.
/// It throws as `tune` does, and the first two also throw Cancelled, at Ctrl-C or when the time is
/// up. A candidate that is cut short leaves no record, so a later run may try it.
class Search {
 public:
  Search(const TuneRequest& request, Database& database, const TuneMonitor& monitor);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// Recalls the workload's trials, and makes the best of them the one to beat.
  void begin();

  /// Tries or skips one candidate, unless the search is over.
  std::optional<TuneEnd> step();

  /// Unless it was interrupted, holds the final rematch and measures the winner.
  TuneResult close(TuneEnd end);

  bool interrupted() const { return monitor_.stop != nullptr && *monitor_.stop; }

 private:
  /// How fast the workload could run, by the limits on record. A GPU has none.
  struct Roofline {
    double seconds = 0;
    Bound bound = Bound::Arithmetic;
  };

  void pulse();
  bool out_of_time() const;
  bool must_close() const;
  bool at_limit();
  void reinstate_best();
  void propose();
  void attempt(CandidateQueue::Item candidate);
  void skip(const TrialRecord& trial, const TrialHistory::Entry& twin);
  void record(TrialRecord& trial, const Measurement& measurement);
  void run_closing();
  std::optional<double> rough_share_of_peak() const;
  TuneProgress progress() const;
  void report_progress() const;
  void log(const std::string& line) const;

  Stopwatch stopwatch_;
  const TuneRequest& request_;
  Database& database_;
  const TuneMonitor& monitor_;

  Program program_;
  RecordId workload_;
  int64_t earlier_trials_;
  RunAccount account_;
  TrialHistory history_;
  std::unique_ptr<Strategy> strategy_;

  CompilePool compilers_;
  CandidateQueue queue_;
  Referee referee_;
  Finalists finalists_;
  Closing closing_;

  std::optional<Roofline> roofline_;
  LimitWatch limit_watch_;
  bool searching_ = true;
  bool best_is_broken_ = false;  ///< That of an earlier run failed, and none has replaced it.
  int64_t failures_ = 0;
  std::string first_failure_;
};

}  // namespace strop
