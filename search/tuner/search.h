#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "db/database.h"
#include "measure/compile_pool.h"
#include "measure/referee.h"
#include "measure/stopwatch.h"
#include "measure/turns.h"
#include "search/tuner/candidate_queue.h"
#include "search/tuner/closing.h"
#include "search/tuner/finalists.h"
#include "search/tuner/limit_watch.h"
#include "search/tuner/run_account.h"
#include "search/tuner/shared_history.h"
#include "search/tuner/tuner.h"

namespace strop {

/// The search of one workload, a trial at a time: `begin`, any number of `step`s, and `close` or
/// `pause`. It throws as `tune` does, and the first two also throw Cancelled, at Ctrl-C or when the
/// time is up. A candidate that is cut short leaves no record, so a later run may try it.
/// It lives on one thread. Its workers and its memory go when it does, and all that another search
/// needs to go on is in the database.
class Search {
 public:
  /// Goes on with that run, which `add_paused_run` made for the request. With none it goes on with
  /// one that the same request left unfinished, or else adds one.
  Search(const TuneRequest& request, Database& database, const TuneMonitor& monitor,
         std::optional<RecordId> run = std::nullopt);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// Recalls the workload's trials, and the machine's limits.
  void begin();

  /// Tries or skips one candidate, unless the search is over.
  std::optional<TuneEnd> step();

  /// Whether no candidate is on its way, so that a pause would waste nothing.
  bool between_batches() const { return queue_.size() == 0; }

  /// Lets other tuners have the machine until the next `step` or `close`. Throws Cancelled.
  void rest();

  /// To be called often while it rests, or readers will take its run for a killed one.
  void keep_alive() { account_.keep_alive(); }

  /// Leaves the run for a later search, with no closing. The result's end is Interrupted.
  TuneResult pause();

  /// Unless it was interrupted, holds the final rematch and measures the winner, in about `seconds`
  /// at most. Ctrl-C meanwhile makes the end Interrupted, and leaves the run unfinished.
  TuneResult close(TuneEnd end, std::optional<double> seconds = std::nullopt);

  bool interrupted() const { return monitor_.stop != nullptr && *monitor_.stop; }

 private:
  /// How fast the workload could run, by the limits on record. Only warm runs on a CPU have one.
  struct Roofline {
    double seconds = 0;
    Bound bound = Bound::Arithmetic;
  };

  const TrialHistory& known() const { return history_.known(); }

  void pulse();
  void take_turn();
  bool out_of_time() const;
  bool must_close() const;
  bool at_limit();
  void follow_best();
  bool queue_stale_winner();
  void inform_strategy();
  void propose();
  void attempt(const CandidateQueue::Item& candidate);
  void skip(const TrialRecord& trial, const TrialHistory::Entry& twin);
  void judge(const CandidateQueue::Item& candidate);
  void take_note(const TrialRecord& trial, const Measurement& measurement);
  void run_closing(std::optional<double> seconds);
  std::string why_no_best() const;
  TuneResult result(TuneEnd end) const;
  std::optional<double> rough_share_of_peak() const;
  TuneProgress progress() const;
  void report_progress() const;
  void log(const std::string& line) const;

  Stopwatch stopwatch_;
  const TuneRequest& request_;
  Database& database_;
  const TuneMonitor& monitor_;

  Program program_;
  SharedHistory history_;
  RunAccount account_;
  std::unique_ptr<Strategy> strategy_;  ///< Made when it is first needed, as that takes a while.

  Turns turns_;  ///< It outlasts the workers.
  CompilePool compilers_;
  CandidateQueue queue_;
  Referee referee_;
  Finalists finalists_;
  Closing closing_;

  std::optional<Roofline> roofline_;
  LimitWatch limit_watch_;
  bool searching_ = true;
  /// The best when the referee last agreed with the history. Empty if it may not now.
  std::optional<RecordId> followed_best_;
  RecordId broken_best_ = 0;  ///< One that failed when it was run again.
  TuneProgress counts_;
  std::string first_failure_;
};

}  // namespace strop
