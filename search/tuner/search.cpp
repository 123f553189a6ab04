#include "search/tuner/search.h"

#include <algorithm>
#include <utility>

#include "core/schedule/text.h"
#include "search/space/sketch.h"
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

Search::Search(const TuneRequest& request, Database& database, const TuneMonitor& monitor)
    : request_(request),
      database_(database),
      monitor_(monitor),
      program_(tunable_program(request)),
      workload_(add_workload(database, request)),
      earlier_trials_(database.count_trials(workload_)),
      account_(database, workload_, request, stopwatch_),
      compilers_(make_compile_pool(request, [this] { pulse(); })),
      queue_(compilers_, history_, request.target),
      referee_(request.worker, worker_task(request), request.deadlines, [this] { pulse(); }),
      finalists_(database, history_, compilers_,
                 to_string(default_schedule(program_, request.target))),
      closing_({database, history_, finalists_, referee_, [this](const auto& line) { log(line); }},
               choose_vendors(program_, request.target)) {}

void Search::begin() {
  database_.for_each_trial({workload_}, std::nullopt,
                           [&](const TrialRecord& trial) { history_.add(trial); });
  strategy_ = informed_strategy(request_, program_, database_, workload_, history_,
                                [this](const std::string& line) { log(line); });
  if (earlier_trials_ > 0) {
    log(fmt::format(
        "going on from {} trials, with {}", earlier_trials_,
        account_.resumed() ? "the rest of an unfinished run's budget" : "a new budget"));
  }
  report_progress();
  if (!request_.target.gpu) {
    const Limits limits = host_limits(database_, request_.target);
    roofline_ = {roofline_seconds(limits, program_), bound_of(limits, program_)};
  }
  if (history_.best()) reinstate_best();
}

std::optional<TuneEnd> Search::step() {
  if (account_.trials_left() == 0) return TuneEnd::TrialsSpent;
  if (interrupted()) return TuneEnd::Interrupted;
  if (must_close()) return TuneEnd::TimeSpent;
  if (failures_ >= kHopelessFailures && !referee_.has_incumbent()) return TuneEnd::Failed;
  if (at_limit()) return TuneEnd::AtLimit;

  propose();
  if (queue_.size() == 0) return strategy_->exhausted() ? TuneEnd::Exhausted : TuneEnd::Converged;
  referee_.get_ready();  // The compilers are at work meanwhile.
  attempt(queue_.pop());
  return std::nullopt;
}

TuneResult Search::close(TuneEnd end) {
  searching_ = false;
  queue_.clear();
  if (end != TuneEnd::Interrupted) {
    if (referee_.has_incumbent()) {
      run_closing();
    } else if (failures_ > 0) {
      end = TuneEnd::Failed;
    }
  }
  account_.close(end);

  TuneResult result{.end = end,
                    .cause = end == TuneEnd::Failed ? first_failure_ : "",
                    .progress = progress(),
                    .workload = workload_};
  if (const std::optional<TrialRecord>& best = history_.best(); best && !best_is_broken_) {
    result.best = parse_steps({"schedule", best->schedule});
    result.baselines = database_.baselines(best->id);
  }
  return result;
}

/// What cannot wait for a worker's answer.
void Search::pulse() {
  if (interrupted() || (searching_ && out_of_time())) throw Cancelled();
  account_.keep_alive();
  compilers_.advance();
}

/// A workload's very first trial may overrun, so that even the shortest budget gives a result.
bool Search::out_of_time() const { return account_.seconds_left() == 0.0 && history_.size() > 0; }

/// Leaves room for the closing, within reason.
bool Search::must_close() const {
  const std::optional<double> left = account_.seconds_left();
  if (!left || !referee_.has_incumbent()) return out_of_time();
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
    return limit_watch_.is_reached(history_.size() - earlier_trials_,
                                   history_.best()->seconds.value(), roofline_->seconds, measure);
  } catch (const CandidateFailure&) {
    return false;
  }
}

void Search::reinstate_best() {
  const RecordId best = history_.best()->id;
  try {
    const Finalists::Finalist finalist = finalists_.gather({best}).front();
    referee_.reinstate(finalist.code());
  } catch (const CandidateFailure& failure) {
    best_is_broken_ = true;
    log(fmt::format("trial {}, the best so far, no longer works: {}", best, failure.what()));
  }
}

/// Fills the queue, unless the strategy has no more to offer.
void Search::propose() {
  const int64_t size = std::min(queue_.wanted_size(), account_.trials_left().value_or(INT64_MAX));
  while (queue_.size() < size) {
    pulse();
    const std::optional<Answers> answers = strategy_->propose();
    if (!answers) return;
    ReplayChooser chooser(*answers);
    const Steps steps = sketch(program_, request_.target, chooser);
    TrialRecord trial{.schedule = to_string(steps), .choices = *answers};
    if (const auto* twin = history_.find_schedule(trial.schedule)) {
      skip(trial, *twin);
    } else {
      queue_.push(std::move(trial), steps);
    }
  }
}

/// Makes a trial of it, unless an earlier one had the same schedule or the same code.
void Search::attempt(CandidateQueue::Item candidate) {
  auto& [trial, build] = candidate;
  const TrialHistory::Entry* twin = history_.find_schedule(trial.schedule);
  if (twin == nullptr) twin = history_.find_code(trial.code_digest);

  if (twin != nullptr) {
    skip(trial, *twin);
  } else if (build.failure) {
    record(trial, {.status = build.failure->status, .reason = build.failure->what()});
  } else {
    record(trial, referee_.judge(build.code.value()));
    if (trial.ok()) finalists_.keep(trial.id, *std::move(build.code));
  }
}

void Search::skip(const TrialRecord& trial, const TrialHistory::Entry& twin) {
  history_.add_twin(trial.schedule, twin.id);
  strategy_->observe(trial.choices, twin.cost);
  log(fmt::format("skipped, as its code is trial {}'s:{}", twin.id, describe(trial.choices)));
}

void Search::record(TrialRecord& trial, const Measurement& measurement) {
  trial.predicted = history_.seconds_of(strategy_->expected_cost(trial.choices));
  history_.fill_in(trial, measurement);
  account_.record(trial);
  strategy_->observe(trial.choices, history_.add(trial).cost);

  if (measurement.won) best_is_broken_ = false;
  if (!trial.ok() && failures_++ == 0) first_failure_ = describe(trial);
  log(fmt::format("trial {}: {};{}", trial.id, describe(trial), describe(trial.choices)));
  report_progress();
}

/// The play-offs give way if the time is short. The measurements may overrun.
void Search::run_closing() {
  ClosingTimes times = closing_.times(account_.spent_seconds());
  if (const std::optional<double> left = account_.seconds_left()) {
    times.play_offs = std::min(times.play_offs, *left - times.measurements);
  }
  try {
    closing_.run(times, roofline_ ? std::optional(roofline_->bound) : std::nullopt);
  } catch (const Cancelled&) {
    log("interrupted while closing");
  }
}

/// The limits were measured at another moment, so a kernel at the limit can seem to pass it.
std::optional<double> Search::rough_share_of_peak() const {
  if (!roofline_ || !history_.best()) return std::nullopt;
  return std::min(1.0, roofline_->seconds / history_.best()->seconds.value());
}

TuneProgress Search::progress() const {
  TuneProgress now{.trials = history_.size() - earlier_trials_,
                   .failures = failures_,
                   .earlier_trials = earlier_trials_,
                   .elapsed_seconds = stopwatch_.seconds(),
                   .seconds_left = account_.seconds_left(),
                   .trials_left = account_.trials_left()};
  if (const std::optional<TrialRecord>& best = history_.best()) {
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
