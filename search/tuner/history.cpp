#include "search/tuner/history.h"

#include <algorithm>

#include "core/support/text.h"

namespace strop {

const TrialHistory::Entry& TrialHistory::add(const TrialRecord& trial) {
  const Entry entry{trial.id, cost_of(trial)};
  by_schedule_.try_emplace(digest(trial.schedule), trial.id);
  if (!trial.code_digest.empty()) by_code_.try_emplace(trial.code_digest, trial.id);
  if (trial.incumbent && entry.cost) best_ = trial;
  return entries_[trial.id] = entry;
}

const TrialHistory::Entry* TrialHistory::find_schedule(const std::string& schedule) const {
  return find(by_schedule_, digest(schedule));
}

const TrialHistory::Entry* TrialHistory::find_code(const std::string& code_digest) const {
  return find(by_code_, code_digest);
}

void TrialHistory::fill_in(TrialRecord& trial, const Measurement& measurement) const {
  trial.status = to_string(measurement.status);
  trial.message = measurement.reason;
  trial.compile_seconds = measurement.compile_seconds;
  if (measurement.status != TrialStatus::Ok) return;

  trial.error = measurement.worst_error;
  trial.samples = measurement.samples;
  trial.incumbent = measurement.won;
  trial.seconds = median(measurement.samples);
  if (!measurement.ratio || !best_) return;

  trial.ratio = measurement.ratio;
  trial.against = best_->id;
  const double best_seconds = best_->seconds.value();
  trial.seconds = measurement.won ? std::min(*trial.seconds, best_seconds)
                                  : std::max(*measurement.ratio, 1.0) * best_seconds;
}

std::optional<double> TrialHistory::cost_of(const TrialRecord& trial) const {
  if (!trial.ok() || !trial.seconds) return std::nullopt;
  const auto rival = trial.against ? entries_.find(*trial.against) : entries_.end();
  if (!trial.ratio || rival == entries_.end() || !rival->second.cost) return trial.seconds;
  return *trial.ratio * *rival->second.cost;
}

const TrialHistory::Entry* TrialHistory::find(const std::map<std::string, RecordId>& index,
                                              const std::string& key) const {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : &entries_.at(found->second);
}

}  // namespace strop
