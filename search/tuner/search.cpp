#include "search/tuner/search.h"

#include <algorithm>
#include <utility>

#include "core/schedule/text.h"
#include "core/support/source.h"
#include "search/space/sketch.h"
#include "search/tuner/compiler_version.h"
#include "search/tuner/device.h"
#include "search/tuner/informed_strategy.h"
#include "search/tuner/workload.h"

namespace strop {
namespace {

/// When this many candidates have failed and none has worked, the fault is not in the schedules.
constexpr int64_t kHopelessFailures = 10;

std::string describe(const Answers& answers) {
  std::string text;
  for (const auto& [name, answer] : answers) text += fmt::format(" {}={}", name, answer);
  return text;
}

std::string describe(const TrialRecord& trial) {
  if (!trial.ok()) return fmt::format("{}: {}", trial.status, trial.message);
  std::string text = fmt::format("{:.4g} s", trial.seconds.value());
  if (trial.ratio) {
    text += fmt::format(", {:.3f} of the best in {} rounds", *trial.ratio, trial.samples.size());
  }
  return trial.incumbent ? text + ", the new best" : text;
}

}  // namespace

Search::Search(const TuneRequest& request, Database& database, const TuneMonitor& monitor,
               std::optional<RecordId> run)
    : request_(request),
      database_(database),
      monitor_(monitor),
      program_(tunable_program(request)),
      history_(database, add_workload(database, request), compiler_version(request.target)),
      account_(database, history_.workload(), request, run, stopwatch_),
      turns_(
          claims_for(request.target), [this] { pulse(); },
          [&monitor](const std::string& line) {
            if (monitor.notice) monitor.notice(line);
          }),
      compilers_(make_compile_pool(request, [this] { pulse(); })),
      queue_(compilers_, known(), request.target),
      referee_(request.worker, worker_task(request), request.deadlines, [this] { pulse(); }),
      finalists_(database, known(), compilers_,
                 to_string(default_schedule(program_, request.target))),
      closing_({database, history_, finalists_, referee_, [this](const auto& line) { log(line); }},
               choose_vendors(program_, request.target)),
      limit_watch_(account_.spent_trials()),
      counts_{.earlier_trials = database.count_trials(history_.workload())} {}

void Search::begin() {
  history_.catch_up();
  if (counts_.earlier_trials > 0) {
    log(fmt::format(
        "going on from {} trials, with {}", counts_.earlier_trials,
        account_.resumed() ? "the rest of an unfinished run's budget" : "a new budget"));
  }
  report_progress();
  if (request_.target.gpu || request_.cache == CacheState::Cold) return;
  turns_.take();  // First, as the tuner that has the turn may be measuring the same limits.
  const Limits limits =
      host_limits(database_, request_.target, [this] { return referee_.measure_limits(); });
  roofline_ = {roofline_seconds(limits, program_), bound_of(limits, program_)};
}

std::optional<TuneEnd> Search::step() {
  if (account_.trials_left() == 0) return TuneEnd::TrialsSpent;
  if (interrupted()) return TuneEnd::Interrupted;
  if (out_of_time()) return TuneEnd::TimeSpent;
  take_turn();
  follow_best();
  if (must_close()) return TuneEnd::TimeSpent;
  if (counts_.failures >= kHopelessFailures && !referee_.has_incumbent()) return TuneEnd::Failed;
  if (at_limit()) return TuneEnd::AtLimit;

  if (strategy_ || !queue_stale_winner()) propose();
  if (queue_.size() == 0) return strategy_->exhausted() ? TuneEnd::Exhausted : TuneEnd::Converged;
  referee_.get_ready();  // The compilers are at work meanwhile.
  attempt(queue_.pop());
  return std::nullopt;
}

void Search::rest() {
  compilers_.settle();  // Beside a CUDA device they are still at work.
  turns_.leave();
}

TuneResult Search::pause() {
  queue_.clear();
  turns_.leave();
  account_.pause();
  return result(TuneEnd::Interrupted);
}

TuneResult Search::close(TuneEnd end, std::optional<double> seconds) {
  searching_ = false;
  queue_.clear();
  try {
    if (end != TuneEnd::Interrupted) {
      run_closing(seconds ? seconds : account_.seconds_left());
      if (!referee_.has_incumbent()) end = TuneEnd::Failed;
    }
  } catch (const Cancelled&) {
    end = TuneEnd::Interrupted;
  }
  queue_.clear();  // A closing that was cut short may have left compilers at work.
  turns_.leave();
  account_.close(end);
  return result(end);
}

/// What cannot wait for a worker's answer.
void Search::pulse() {
  if (interrupted() || (searching_ && out_of_time())) throw Cancelled();
  account_.keep_alive();
  turns_.keep_alive();
  compilers_.advance();
}

/// Gives way to a tuner that waits, and learns what others have found.
void Search::take_turn() {
  if (turns_.is_up()) rest();
  turns_.take();
  history_.catch_up();
}

/// A workload's very first trial may overrun, so that even the shortest budget gives a result.
bool Search::out_of_time() const { return account_.seconds_left() == 0.0 && known().size() > 0; }

/// Leaves room for the closing, within reason.
bool Search::must_close() const {
  const std::optional<double> left = account_.seconds_left();
  if (!left || !referee_.has_incumbent()) return false;
  const ClosingTimes times = closing_.times(account_.spent_seconds());
  return *left <= std::min(times.play_offs + times.measurements, account_.spent_seconds() / 3);
}

/// The simple strategies promise to go on.
bool Search::at_limit() {
  if (request_.strategy != StrategyKind::Evolutionary || !referee_.has_incumbent() || !roofline_ ||
      roofline_->bound != Bound::Arithmetic) {
    return false;
  }
  const auto measure = [&](double seconds) {
    Series series = referee_.meet_roofline(Bound::Arithmetic, seconds);
    log(fmt::format("the best runs at {:.1f}% of peak", 100 * series.ratio));
    return series;
  };
  try {
    return limit_watch_.is_reached(account_.spent_trials(), known().best()->seconds.value(),
                                   roofline_->seconds, measure);
  } catch (const CandidateFailure&) {
    return false;
  }
}

/// Makes the best on record the one to beat. It may be an earlier run's, or another tuner's.
void Search::follow_best() {
  const RecordId best = known().best_id();
  if (followed_best_ == best) return;
  referee_.dismiss_incumbent();
  if (best != 0) {
    queue_.collect();
    try {
      referee_.reinstate(finalists_.gather({best}).front().code());
    } catch (const CandidateFailure& failure) {
      broken_best_ = best;
      log(fmt::format("trial {}, the best so far, no longer works: {}", best, failure.what()));
    }
  }
  followed_best_ = best;
}

/// It goes before all others, so that however soon the search ends, the best is none the worse.
/// False if there is none that is untried.
bool Search::queue_stale_winner() {
  const std::optional<TrialRecord> stale = history_.stale_winner();
  if (!stale || known().find_schedule(stale->schedule) != nullptr) return false;
  log(fmt::format("trying trial {} again, the best under {}", stale->id, stale->compiler));
  try {
    queue_.push({.schedule = stale->schedule, .choices = stale->choices},
                parse_steps({"schedule", stale->schedule}));
    return true;
  } catch (const SourceError& error) {
    log(error.what());
    return false;
  }
}

void Search::inform_strategy() {
  const std::vector<RecordId> news = history_.take_news();
  if (strategy_) {
    for (const RecordId id : news) {
      const std::optional<Answers> point = point_of(database_.trial(id), program_, request_.target);
      if (point) strategy_->observe(*point, known().cost(id));
    }
    return;
  }
  // With the request's seed alone it would draw again what earlier runs drew, or live ones do.
  const auto offset = static_cast<uint64_t>(known().size() + (account_.count_elders() << 32));
  strategy_ = informed_strategy(request_, program_, request_.seed + offset, database_, history_,
                                [this](const std::string& line) { log(line); });
  strategy_->resume(std::min(known().trials_since_best(), account_.spent_trials()));
}

/// Fills the queue, unless the strategy has no more to offer.
void Search::propose() {
  inform_strategy();
  const int64_t size = std::min(queue_.wanted_size(), account_.trials_left().value_or(INT64_MAX));
  while (queue_.size() < size) {
    pulse();
    const std::optional<Answers> answers = strategy_->propose();
    if (!answers) return;
    ReplayChooser chooser(*answers);
    const Steps steps = sketch(program_, request_.target, chooser);
    TrialRecord trial{.schedule = to_string(steps), .choices = *answers};
    if (const auto* twin = known().find_schedule(trial.schedule)) {
      skip(trial, *twin);
    } else {
      queue_.push(std::move(trial), steps);
    }
  }
}

/// Makes a trial of it, unless another has the same schedule or the same code.
void Search::attempt(const CandidateQueue::Item& candidate) {
  history_.catch_up();
  while (known().find_twin(candidate.trial) == nullptr) {
    follow_best();
    try {
      judge(candidate);
      return;
    } catch (const Overtaken& cause) {
      log(cause.what());
    }
  }
  skip(candidate.trial, *known().find_twin(candidate.trial));
}

void Search::skip(const TrialRecord& trial, const TrialHistory::Entry& twin) {
  history_.add_twin(trial, twin.id);
  if (strategy_) strategy_->observe(trial.choices, twin.cost);
  log(fmt::format("skipped, as its code is trial {}'s:{}", twin.id, describe(trial.choices)));
}

/// Throws Overtaken, with nothing recorded.
void Search::judge(const CandidateQueue::Item& candidate) {
  const Build& build = candidate.build;
  const Measurement measurement =
      build.failure ? Measurement{.status = build.failure->status, .reason = build.failure->what()}
                    : referee_.judge(build.code.value());
  if (measurement.won) followed_best_.reset();

  TrialRecord trial = candidate.trial;
  if (strategy_) trial.predicted = known().seconds_of(strategy_->expected_cost(trial.choices));
  known().fill_in(trial, measurement);
  account_.record(trial, history_);

  if (measurement.won) followed_best_ = trial.id;
  if (trial.ok()) finalists_.keep(trial.id, *build.code);
  take_note(trial, measurement);
}

void Search::take_note(const TrialRecord& trial, const Measurement& measurement) {
  if (strategy_) strategy_->observe(trial.choices, known().cost(trial.id));
  ++counts_.trials;
  if (measurement.noisy) ++counts_.noisy_trials;
  if (!trial.ok() && counts_.failures++ == 0) first_failure_ = describe(trial);
  log(fmt::format("trial {}: {}{};{}", trial.id, describe(trial),
                  measurement.repeats > 0 ? ", timed again as the machine was disturbed" : "",
                  describe(trial.choices)));
  report_progress();
}

/// If another tuner finds a better winner meanwhile, it starts again with that one.
void Search::run_closing(std::optional<double> seconds) {
  const Stopwatch stopwatch;
  while (true) {
    take_turn();
    follow_best();
    if (!referee_.has_incumbent()) return;
    const auto left = seconds ? std::optional(*seconds - stopwatch.seconds()) : std::nullopt;
    try {
      closing_.run(closing_.times(account_.spent_seconds(), left),
                   roofline_ ? std::optional(roofline_->bound) : std::nullopt);
      return;
    } catch (const Overtaken& cause) {
      log(cause.what());
      followed_best_.reset();
    }
  }
}

/// The failures may all be from before this search went on.
std::string Search::why_no_best() const {
  if (!first_failure_.empty()) return first_failure_;
  if (broken_best_ != 0) return "the best on record no longer works";
  std::string cause = "no candidate was tried";
  database_.for_each_trial({history_.workload()}, 1, [&](const TrialRecord& last) {
    if (!last.ok()) cause = describe(last);
  });
  return cause;
}

TuneResult Search::result(TuneEnd end) const {
  TuneResult result{.end = end,
                    .cause = end == TuneEnd::Failed ? why_no_best() : "",
                    .progress = progress(),
                    .workload = history_.workload()};
  if (const std::optional<TrialRecord>& best = known().best(); best && best->id != broken_best_) {
    result.best = parse_steps({"schedule", best->schedule});
    result.baselines = database_.baselines(best->id);
  }
  return result;
}

/// The limits were measured at another moment, so a kernel at the limit can seem to pass it.
std::optional<double> Search::rough_share_of_peak() const {
  if (!roofline_ || !known().best()) return std::nullopt;
  return std::min(1.0, roofline_->seconds / known().best()->seconds.value());
}

TuneProgress Search::progress() const {
  TuneProgress now = counts_;
  now.elapsed_seconds = stopwatch_.seconds();
  now.seconds_left = account_.seconds_left();
  now.trials_left = account_.trials_left();
  if (const std::optional<TrialRecord>& best = known().best()) {
    now.best_seconds = best->seconds;
    if (best->speedup) now.default_seconds = *best->speedup * best->seconds.value();
    now.share_of_peak = best->share_of_peak ? best->share_of_peak : rough_share_of_peak();
  }
  return now;
}

void Search::report_progress() const {
  if (monitor_.progress) monitor_.progress(progress());
}

void Search::log(const std::string& line) const {
  if (monitor_.log) monitor_.log(line);
}

}  // namespace strop
