#include "search/tuner/run_account.h"

#include <algorithm>

namespace strop {
namespace {

bool same_request(const RunRecord& a, const RunRecord& b) {
  return a.budget_seconds == b.budget_seconds && a.budget_trials == b.budget_trials &&
         a.seed == b.seed && a.strategy == b.strategy;
}

}  // namespace

RunAccount::RunAccount(Database& database, RecordId workload, const TuneRequest& request,
                       Stopwatch stopwatch)
    : database_(database),
      stopwatch_(stopwatch),
      run_{.workload = workload,
           .budget_seconds = request.budget.seconds,
           .budget_trials = request.budget.trials,
           .seed = request.seed,
           .strategy = to_string(request.strategy),
           .version = STROP_VERSION} {
  const std::optional<RunRecord> unfinished = database.unfinished_run(workload);
  if (unfinished && same_request(*unfinished, run_)) {
    resumed_ = true;
    run_ = *unfinished;
    run_.state = RunState::Running;
    run_.ending.clear();
    earlier_seconds_ = run_.spent_seconds;
    save();
  } else {
    run_.id = database.add_run(run_);
  }
}

std::optional<double> RunAccount::seconds_left() const {
  if (!run_.budget_seconds) return std::nullopt;
  return std::max(0.0, *run_.budget_seconds - spent_seconds());
}

std::optional<int64_t> RunAccount::trials_left() const {
  if (!run_.budget_trials) return std::nullopt;
  return std::max<int64_t>(0, *run_.budget_trials - run_.spent_trials);
}

void RunAccount::record(TrialRecord& trial) {
  run_.spent_seconds = spent_seconds();
  ++run_.spent_trials;
  trial.run = run_.id;
  trial.workload = run_.workload;
  trial.id = database_.add_trial(trial, run_);
}

void RunAccount::keep_alive() {
  if (spent_seconds() - run_.spent_seconds >= kHeartbeatSeconds) save();
}

void RunAccount::close(TuneEnd end) {
  run_.state = end == TuneEnd::Interrupted ? RunState::Interrupted : RunState::Finished;
  run_.ending = key_of(end);
  save();
}

void RunAccount::save() {
  run_.spent_seconds = spent_seconds();
  database_.update_run(run_);
}

}  // namespace strop
