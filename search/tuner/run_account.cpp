#include "search/tuner/run_account.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/support/error.h"
#include "db/time_stamp.h"
#include "measure/pulse.h"
#include "search/tuner/owner.h"
#include "search/tuner/workload.h"

namespace strop {
namespace {

using Seconds = std::chrono::duration<double>;

RunRecord new_run(RecordId workload, const TuneRequest& request, RunState state) {
  return {.workload = workload,
          .budget_seconds = request.budget.seconds,
          .budget_trials = request.budget.trials,
          .seed = request.seed,
          .strategy = to_string(request.strategy),
          .state = state,
          .version = STROP_VERSION,
          .owner = this_process()};
}

bool same_request(const RunRecord& a, const RunRecord& b) {
  return a.budget_seconds == b.budget_seconds && a.budget_trials == b.budget_trials &&
         a.seed == b.seed && a.strategy == b.strategy;
}

bool is_unchanged(const Database& database, const RunRecord& run) {
  const RunRecord now = database.run(run.id);
  return now.updated_at == run.updated_at && now.state == run.state && now.owner == run.owner;
}

/// Waits for the next heartbeat, or until it is too late for one. The stamp may be of a clock that
/// is ahead of this one.
bool has_heartbeat(const Database& database, const RunRecord& run) {
  const Stopwatch waiting;
  while (run.is_live(std::max(time_stamp(), run.updated_at + waiting.seconds()))) {
    std::this_thread::sleep_for(Seconds(kPulseSeconds));
    if (!is_unchanged(database, run)) return true;
  }
  return false;
}

/// A paused run is its plan's.
bool is_abandoned(const Database& database, const RunRecord& run) {
  if (run.state != RunState::Running) return run.state == RunState::Interrupted;
  const Liveness owner = liveness_of(run.owner);
  return owner == Liveness::Unknown ? !has_heartbeat(database, run) : owner == Liveness::Dead;
}

RunRecord take_over(Database& database, RunRecord run) {
  run.state = RunState::Running;
  run.ending.clear();
  run.owner = this_process();
  database.update_run(run);
  return run;
}

/// The newest that is like `fresh` and abandoned, unless another tuner is quicker, or else `fresh`.
RunRecord claim_run(Database& database, RunRecord fresh) {
  for (auto runs = database.runs(fresh.workload); !runs.empty(); runs.pop_back()) {
    const RunRecord& run = runs.back();
    if (!same_request(run, fresh) || !is_abandoned(database, run)) continue;
    std::optional<RunRecord> claimed;
    database.transact([&] {
      if (is_unchanged(database, run)) claimed = take_over(database, run);
    });
    if (claimed) return *std::move(claimed);
  }
  fresh.id = database.add_run(fresh);
  return fresh;
}

}  // namespace

RecordId add_paused_run(Database& database, const TuneRequest& request) {
  tunable_program(request);
  return database.add_run(new_run(add_workload(database, request), request, RunState::Paused));
}

RunAccount::RunAccount(Database& database, RecordId workload, const TuneRequest& request,
                       std::optional<RecordId> run, Stopwatch stopwatch)
    : database_(database),
      stopwatch_(stopwatch),
      run_(run ? take_over(database, database.run(*run))
               : claim_run(database, new_run(workload, request, RunState::Running))),
      earlier_seconds_(run_.spent_seconds) {}

RunAccount::~RunAccount() {
  try {
    if (run_.state == RunState::Running) close(TuneEnd::Interrupted);
  } catch (const Error&) {
    return;  // It is left as a kill would leave it.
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

int64_t RunAccount::count_elders() const {
  return std::ranges::count_if(database_.runs(run_.workload), [&](const RunRecord& run) {
    return run.id < run_.id && run.is_live(time_stamp());
  });
}

void RunAccount::record(TrialRecord& trial, SharedHistory& history) {
  RunRecord next = run_;
  next.spent_seconds = spent_seconds();
  ++next.spent_trials;
  history.add(trial, next);
  run_ = std::move(next);
}

void RunAccount::keep_alive() {
  if (spent_seconds() - run_.spent_seconds >= kHeartbeatSeconds) save();
}

void RunAccount::pause() {
  run_.state = RunState::Paused;
  save();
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
