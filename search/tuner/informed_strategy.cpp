#include "search/tuner/informed_strategy.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/schedule/text.h"
#include "core/support/error.h"
#include "search/space/sketch.h"
#include "search/tuner/transfer.h"

namespace strop {
namespace {

/// Of the best trials, and as many of the newest.
constexpr int64_t kRecalled = 500;
constexpr size_t kMostOutdatedLeads = 3;

/// The best first.
std::vector<TrialRecord> recall(const Database& database, RecordId workload,
                                const TrialHistory& history) {
  std::vector<TrialRecord> trials;
  std::set<RecordId> ids;
  for (const TrialHistory::Entry& entry : history.cheapest(kRecalled)) {
    ids.insert(entry.id);
    trials.push_back(database.trial(entry.id));
  }
  database.for_each_trial({workload}, kRecalled, [&](const TrialRecord& trial) {
    if (!ids.contains(trial.id)) trials.push_back(trial);
  });
  return trials;
}

Describer describer(const Program& program, const Target& target) {
  return [&](const Answers& point) -> std::optional<Features> {
    try {
      ReplayChooser chooser(point);
      return features_of(program, sketch(program, target, chooser), target);
    } catch (const Error&) {
      return std::nullopt;
    }
  };
}

/// The choices of an outdated trial, which another version of the sketch made, now lead elsewhere.
/// They may still be worth a trial, and its schedule still teaches the model.
void add_outdated(const std::vector<TrialRecord>& trials, const TrialHistory& history,
                  const Program& program, const Target& target, Guidance& guidance) {
  std::vector<std::pair<std::string, double>> schedules;
  for (const TrialRecord& trial : trials) {
    const std::optional<double> cost = history.cost(trial.id);
    if (!cost) continue;
    if (schedules.size() < kMostOutdatedLeads) guidance.leads.push_back(trial.choices);
    schedules.emplace_back(trial.schedule, *cost);
  }
  guidance.experience.push_back(sample_trials(schedules, program, target));
}

}  // namespace

std::unique_ptr<Strategy> informed_strategy(const TuneRequest& request, const Program& program,
                                            const Database& database, RecordId workload,
                                            const TrialHistory& history,
                                            const std::function<void(const std::string&)>& log) {
  const Target& target = request.target;
  const Space space = [&](Chooser& chooser) { sketch(program, target, chooser); };
  std::map<RecordId, Answers> current;
  std::vector<TrialRecord> outdated;
  for (TrialRecord& trial : recall(database, workload, history)) {
    Steps steps;
    const auto keep_steps = [&](Chooser& chooser) { steps = sketch(program, target, chooser); };
    Answers point = answers_of(replay(keep_steps, trial.choices));
    if (to_string(steps) == trial.schedule) {
      current[trial.id] = std::move(point);
    } else {
      outdated.push_back(std::move(trial));
    }
  }

  Guidance guidance{.describe = describer(program, target)};
  if (request.strategy == StrategyKind::Evolutionary) {
    if (!Ranker::is_installed()) log("XGBoost is not installed, so the model has no trees");
    add_outdated(outdated, history, program, target, guidance);
    Transfer transfer = transfer_to(database, workload, request.program, target);
    for (const RecordId winner : transfer.winners) {
      log(fmt::format("starting from trial {}, the best of a similar workload", winner));
    }
    std::ranges::move(transfer.leads, std::back_inserter(guidance.leads));
    std::ranges::move(transfer.experience, std::back_inserter(guidance.experience));
  }

  // A seed that ignored the earlier trials would draw them all again.
  std::unique_ptr<Strategy> strategy =
      make_strategy(request.strategy, space, request.seed + static_cast<uint64_t>(history.size()),
                    std::move(guidance));
  for (const auto& [id, point] : current) strategy->observe(point, history.cost(id));
  return strategy;
}

}  // namespace strop
