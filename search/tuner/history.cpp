#include "search/tuner/history.h"

#include <algorithm>
#include <cmath>

#include "core/support/text.h"

namespace strop {
namespace {

/// A gain of this size counts half.
constexpr double kDoubtfulGain = 0.1;

double discounted(double ratio) {
  const double gain = -std::log(ratio);
  return gain > 0 ? std::exp(-gain * gain / (gain + kDoubtfulGain)) : ratio;
}

}  // namespace

const TrialHistory::Entry& TrialHistory::add(const TrialRecord& trial) {
  const Entry entry{trial.id, cost_of(trial)};
  by_schedule_.try_emplace(digest(trial.schedule), trial.id);
  if (!trial.code_digest.empty()) by_code_.try_emplace(trial.code_digest, trial.id);
  if (entry.cost) by_cost_.emplace(*entry.cost, trial.id);
  if (trial.incumbent && entry.cost) best_ = trial;
  return entries_[trial.id] = entry;
}

void TrialHistory::add_twin(const std::string& schedule, RecordId trial) {
  by_schedule_.try_emplace(digest(schedule), trial);
}

std::optional<double> TrialHistory::cost(RecordId trial) const {
  const auto found = entries_.find(trial);
  return found == entries_.end() ? std::nullopt : found->second.cost;
}

std::optional<double> TrialHistory::seconds_of(std::optional<double> cost) const {
  const std::optional<double> best_cost = best_ ? this->cost(best_->id) : std::nullopt;
  if (!cost || !best_cost) return std::nullopt;
  return *cost / *best_cost * best_->seconds.value();
}

std::vector<TrialHistory::Entry> TrialHistory::cheapest(size_t count) const {
  std::vector<Entry> entries;
  for (auto next = by_cost_.begin(); next != by_cost_.end() && entries.size() < count; ++next) {
    entries.push_back({next->second, next->first});
  }
  return entries;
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
  trial.compile_seconds += measurement.load_seconds;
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
  const std::optional<double> rival = trial.against ? cost(*trial.against) : std::nullopt;
  const double result = trial.ratio && rival ? discounted(*trial.ratio) * *rival : *trial.seconds;
  return std::isfinite(result) && result > 0 ? std::optional(result) : std::nullopt;  // Or damaged.
}

const TrialHistory::Entry* TrialHistory::find(const std::map<std::string, RecordId>& index,
                                              const std::string& key) const {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : &entries_.at(found->second);
}

}  // namespace strop
