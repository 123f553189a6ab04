#include "search/tuner/tuner.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/compile/nvrtc.h"
#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "core/target/host.h"
#include "db/database.h"
#include "measure/limits.h"
#include "measure/referee.h"
#include "measure/stopwatch.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "search/tuner/history.h"
#include "search/tuner/run_account.h"

namespace strop {
namespace {

/// When this many candidates have failed and none has worked, the fault is not in the schedules.
constexpr int64_t kHopelessFailures = 10;

/// The request's program with all its sizes. Throws InputError if it cannot be tuned here.
Program tunable_program(const TuneRequest& request) {
  if (!host_runs(request.target.isa)) {
    throw InputError("cannot tune for {}: this machine cannot run its code", request.target.name());
  }
  if (request.target.gpu && request.target.gpu->api == GpuApi::Cuda) require_nvrtc();
  if (request.cache == CacheState::Cold && !request.target.gpu) {
    throw InputError("cannot tune for {} with a cold cache: only a GPU's is flushed",
                     request.target.name());
  }
  Program program = specialize(request.program, request.sizes);
  size_values(request.program, request.sizes);  // Names any that are missing.
  return program;
}

RecordId add_workload(Database& database, const TuneRequest& request) {
  const RecordId program = database.add_program({.name = request.program.name,
                                                 .text = serialize(request.program),
                                                 .structure = structure_digest(request.program),
                                                 .source = request.source,
                                                 .source_name = request.source_name});
  return database.add_workload({.program = program,
                                .device = database.add_device(host_device(request.target)),
                                .sizes = request.sizes,
                                .target = request.target.name(),
                                .threads = request.target.threads,
                                .cache = to_string(request.cache)});
}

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

/// One call of `tune`.
class Tuner {
 public:
  Tuner(const TuneRequest& request, Database& database, const TuneMonitor& monitor)
      : request_(request),
        database_(database),
        monitor_(monitor),
        program_(tunable_program(request)),
        default_schedule_(to_string(default_schedule(program_, request.target))),
        workload_(add_workload(database, request)),
        earlier_trials_(database.count_trials(workload_)),
        account_(database, workload_, request, stopwatch_),
        // A seed that ignored the earlier trials would draw them all again.
        strategy_(make_strategy(
            request.strategy,
            [this](Chooser& chooser) { sketch(program_, request_.target, chooser); },
            request.seed + static_cast<uint64_t>(earlier_trials_))),
        referee_(request.worker,
                 {request.program, request.sizes, request.target, request.inputs, request.seed,
                  request.cache},
                 request.deadlines,
                 [this] { return interrupted() || (searching_ && out_of_time()); }) {}

  TuneResult run() {
    recall_trials();
    report_progress();
    if (!request_.target.gpu) {
      roofline_seconds_ = roofline_seconds(host_limits(database_, request_.target), program_);
    }

    TuneEnd end = search_until_cancelled();
    if (end != TuneEnd::Interrupted && failures_ > 0 && !referee_.has_incumbent()) {
      end = TuneEnd::Failed;
    }
    searching_ = false;
    if (end != TuneEnd::Interrupted && best_) speedup_ = measure_speedup();
    account_.close(end == TuneEnd::Interrupted ? RunState::Interrupted : RunState::Finished);
    return {.end = end,
            .cause = end == TuneEnd::Failed ? first_failure_ : "",
            .progress = progress(),
            .workload = workload_,
            .best = best_};
  }

 private:
  bool interrupted() const { return monitor_.stop != nullptr && *monitor_.stop; }

  /// A workload's very first trial may overrun, so that even the shortest budget gives a result.
  bool out_of_time() const { return account_.seconds_left() == 0.0 && history_.size() > 0; }

  /// Leaves room to finish a trial and to measure the speed-up, within reason.
  bool nearly_out_of_time() const {
    const std::optional<double> left = account_.seconds_left();
    if (!left || !history_.best()) return out_of_time();
    const double needed = 1.5 + (25 * history_.best()->seconds.value());
    return *left <= std::min(needed, 0.05 * stopwatch_.seconds());
  }

  /// Times the default beside the best. The product of the winners' ratios would overstate it.
  std::optional<double> measure_speedup() {
    if (to_string(*best_) == default_schedule_) return 1;
    const TrialHistory::Entry* trial = history_.find_schedule(default_schedule_);
    if (trial == nullptr || !trial->cost || !referee_.has_incumbent()) return std::nullopt;
    try {
      return referee_.compare(parse_steps({"schedule", default_schedule_}));
    } catch (const CandidateFailure& failure) {
      log(fmt::format("the default schedule no longer works: {}", failure.what()));
    } catch (const Cancelled&) {
      log("interrupted while measuring the speed-up");
    }
    return std::nullopt;
  }

  void recall_trials() {
    database_.for_each_trial({workload_}, std::nullopt, [&](const TrialRecord& trial) {
      strategy_->observe(trial.choices, history_.add(trial).cost);
    });
    if (earlier_trials_ > 0) {
      log(fmt::format(
          "going on from {} trials, with {}", earlier_trials_,
          account_.resumed() ? "the rest of an unfinished run's budget" : "a new budget"));
    }
  }

  /// A candidate that is cut short leaves no record, so a later run may try it.
  TuneEnd search_until_cancelled() {
    try {
      reinstate_best();
      return search();
    } catch (const Cancelled&) {
      return interrupted() ? TuneEnd::Interrupted : TuneEnd::TimeSpent;
    }
  }

  void reinstate_best() {
    const std::optional<TrialRecord>& best = history_.best();
    if (!best) return;
    const auto give_up = [&](const Error& error) {
      best_.reset();
      log(fmt::format("trial {}, the best so far, no longer works: {}", best->id, error.what()));
    };
    try {
      best_ = parse_steps({"schedule", best->schedule});
      referee_.reinstate(*best_);
    } catch (const SourceError& error) {
      give_up(error);
    } catch (const CandidateFailure& failure) {
      give_up(failure);
    }
  }

  TuneEnd search() {
    while (true) {
      if (account_.trials_left() == 0) return TuneEnd::TrialsSpent;
      if (interrupted()) return TuneEnd::Interrupted;
      if (nearly_out_of_time()) return TuneEnd::TimeSpent;
      if (failures_ >= kHopelessFailures && !referee_.has_incumbent()) return TuneEnd::Failed;

      const std::optional<Answers> answers = strategy_->propose();
      if (!answers) return strategy_->exhausted() ? TuneEnd::Exhausted : TuneEnd::Converged;
      strategy_->observe(*answers, attempt(*answers).cost);
    }
  }

  /// Makes a trial of the point, unless an earlier one had the same schedule or the same code.
  TrialHistory::Entry attempt(const Answers& answers) {
    ReplayChooser chooser(answers);
    const Steps steps = sketch(program_, request_.target, chooser);
    TrialRecord trial{.schedule = to_string(steps), .choices = answers};
    if (const auto* twin = history_.find_schedule(trial.schedule)) return skip(answers, *twin);

    try {
      trial.code_digest = referee_.fingerprint(steps);
    } catch (const CandidateFailure& failure) {
      return record(std::move(trial), {.status = failure.status, .reason = failure.what()});
    }
    if (const auto* twin = history_.find_code(trial.code_digest)) return skip(answers, *twin);

    const Measurement measurement = referee_.judge(steps);
    if (measurement.won) best_ = steps;
    return record(std::move(trial), measurement);
  }

  TrialHistory::Entry skip(const Answers& answers, const TrialHistory::Entry& twin) const {
    log(fmt::format("skipped, as its code is trial {}'s:{}", twin.id, describe(answers)));
    return twin;
  }

  const TrialHistory::Entry& record(TrialRecord trial, const Measurement& measurement) {
    history_.fill_in(trial, measurement);
    account_.record(trial);
    const TrialHistory::Entry& entry = history_.add(trial);

    if (!trial.ok() && failures_++ == 0) first_failure_ = describe(trial);
    log(fmt::format("trial {}: {};{}", trial.id, describe(trial), describe(trial.choices)));
    report_progress();
    return entry;
  }

  TuneProgress progress() const {
    TuneProgress now{.trials = history_.size() - earlier_trials_,
                     .failures = failures_,
                     .earlier_trials = earlier_trials_,
                     .elapsed_seconds = stopwatch_.seconds(),
                     .seconds_left = account_.seconds_left(),
                     .trials_left = account_.trials_left()};
    if (history_.best()) now.best_seconds = history_.best()->seconds;
    if (speedup_) now.default_seconds = *speedup_ * now.best_seconds.value();
    // The limits were measured at another moment, so a kernel at the limit can seem to pass it.
    if (now.best_seconds && roofline_seconds_) {
      now.share_of_peak = std::min(1.0, *roofline_seconds_ / *now.best_seconds);
    }
    return now;
  }

  void report_progress() const {
    if (monitor_.progress) monitor_.progress(progress());
  }

  void log(const std::string& line) const {
    if (monitor_.log) monitor_.log(line);
  }

  Stopwatch stopwatch_;
  const TuneRequest& request_;
  Database& database_;
  const TuneMonitor& monitor_;

  Program program_;
  std::string default_schedule_;
  RecordId workload_;
  int64_t earlier_trials_;
  RunAccount account_;
  std::unique_ptr<Strategy> strategy_;
  Referee referee_;

  TrialHistory history_;
  std::optional<Steps> best_;
  std::optional<double> roofline_seconds_;
  std::optional<double> speedup_;
  bool searching_ = true;
  int64_t failures_ = 0;
  std::string first_failure_;
};

}  // namespace

std::string to_string(TuneEnd end) {
  switch (end) {
    case TuneEnd::TimeSpent: return "the time was spent";
    case TuneEnd::TrialsSpent: return "the trials were spent";
    case TuneEnd::Converged: return "the search converged";
    case TuneEnd::Exhausted: return "every schedule was tried";
    case TuneEnd::Interrupted: return "it was interrupted";
    case TuneEnd::Failed: return "no candidate worked";
  }
  throw InternalError("unknown end of a search");
}

TuneResult tune(const TuneRequest& request, Database& database, const TuneMonitor& monitor) {
  return Tuner(request, database, monitor).run();
}

}  // namespace strop
