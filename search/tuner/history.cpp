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

size_t key_of(const std::string& digest) { return std::hash<std::string>()(digest); }

}  // namespace

TrialOutline outline_of(const TrialRecord& trial) {
  return {.id = trial.id,
          .schedule_digest = digest(trial.schedule),
          .code_digest = trial.code_digest,
          .seconds = trial.ok() ? trial.seconds : std::nullopt,
          .ratio = trial.ratio,
          .against = trial.against};
}

const TrialHistory::Entry& TrialHistory::add(const TrialOutline& trial) {
  const Entry& entry = entries_.emplace_back(Entry{trial.id, cost_of(trial)});
  by_schedule_.try_emplace(key_of(trial.schedule_digest), trial.id);
  if (!trial.code_digest.empty()) by_code_.try_emplace(key_of(trial.code_digest), trial.id);
  if (entry.cost) by_cost_.emplace(*entry.cost, trial.id);
  return entry;
}

void TrialHistory::add_twin(const TrialRecord& candidate, RecordId trial) {
  by_schedule_.try_emplace(key_of(digest(candidate.schedule)), trial);
  if (!candidate.code_digest.empty()) by_code_.try_emplace(key_of(candidate.code_digest), trial);
}

void TrialHistory::crown(std::optional<TrialRecord> trial) {
  best_ = trial && cost(trial->id) ? std::move(trial) : std::nullopt;
}

std::optional<double> TrialHistory::cost(RecordId trial) const {
  const Entry* entry = find(trial);
  return entry == nullptr ? std::nullopt : entry->cost;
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

std::vector<TrialHistory::Entry> TrialHistory::newest(size_t count) const {
  return {entries_.end() - static_cast<ptrdiff_t>(std::min(count, entries_.size())),
          entries_.end()};
}

const TrialHistory::Entry* TrialHistory::find_schedule(const std::string& schedule) const {
  return find(by_schedule_, digest(schedule));
}

const TrialHistory::Entry* TrialHistory::find_code(const std::string& code_digest) const {
  return find(by_code_, code_digest);
}

const TrialHistory::Entry* TrialHistory::find_twin(const TrialRecord& candidate) const {
  const Entry* twin = find_schedule(candidate.schedule);
  return twin != nullptr ? twin : find_code(candidate.code_digest);
}

int64_t TrialHistory::trials_since_best() const {
  return entries_.end() - std::ranges::upper_bound(entries_, best_id(), {}, &Entry::id);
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

std::optional<double> TrialHistory::cost_of(const TrialOutline& trial) const {
  if (!trial.seconds) return std::nullopt;
  const std::optional<double> rival = trial.against ? cost(*trial.against) : std::nullopt;
  const double result = trial.ratio && rival ? discounted(*trial.ratio) * *rival : *trial.seconds;
  return std::isfinite(result) && result > 0 ? std::optional(result) : std::nullopt;  // Or damaged.
}

const TrialHistory::Entry* TrialHistory::find(RecordId trial) const {
  const auto found = std::ranges::lower_bound(entries_, trial, {}, &Entry::id);
  return found != entries_.end() && found->id == trial ? &*found : nullptr;
}

const TrialHistory::Entry* TrialHistory::find(const Index& index, const std::string& digest) const {
  const auto found = index.find(key_of(digest));
  return found == index.end() ? nullptr : find(found->second);
}

}  // namespace strop
