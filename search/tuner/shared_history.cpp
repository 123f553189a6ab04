#include "search/tuner/shared_history.h"

namespace strop {

void SharedHistory::catch_up() {
  // In this order the best is among the trials, whatever is added between the two.
  std::optional<TrialRecord> best = database_.best_trial(workload_, compiler_);
  database_.for_each_outline(
      workload_, compiler_, known_.newest_id(),
      [&](const TrialOutline& trial) { news_.push_back(known_.add(trial).id); });
  known_.crown(std::move(best));
}

void SharedHistory::add(TrialRecord& trial, const RunRecord& run) {
  trial.run = run.id;
  trial.workload = workload_;
  trial.compiler = compiler_;
  write_unless_overtaken([&] {
    if (known_.find_twin(trial) != nullptr) throw Overtaken();
    trial.id = database_.add_trial(trial, run);
  });
  known_.add(outline_of(trial));
  if (trial.incumbent) known_.crown(trial);
}

void SharedHistory::crown(const TrialRecord& trial) {
  write_unless_overtaken([&] { database_.crown_trial(trial); });
  known_.crown(trial);
}

std::optional<TrialRecord> SharedHistory::stale_winner() const {
  std::optional<TrialRecord> winner;
  for (TrialRecord& trial : database_.incumbents(workload_)) {
    if (trial.ok() && trial.compiler != compiler_) winner = std::move(trial);
  }
  return winner;
}

void SharedHistory::write_unless_overtaken(const std::function<void()>& write) {
  const RecordId best = known_.best_id();
  database_.transact([&] {
    catch_up();
    if (known_.best_id() != best) throw Overtaken();
    write();
  });
}

}  // namespace strop
