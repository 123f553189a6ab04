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
constexpr size_t kRecalled = 500;
constexpr size_t kMostOutdatedLeads = 3;

/// By the time that a search has this many trials of its own, stale ones can teach it nothing.
constexpr int64_t kTrialsToOutgrowStale = 200;

/// The best first.
std::vector<TrialRecord> recall(const Database& database, const TrialHistory& history) {
  std::vector<TrialRecord> trials;
  std::set<RecordId> ids;
  for (const auto& entries : {history.cheapest(kRecalled), history.newest(kRecalled)}) {
    for (const TrialHistory::Entry& entry : entries) {
      if (ids.insert(entry.id).second) trials.push_back(database.trial(entry.id));
    }
  }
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

/// For trials that are not points of today's space. The choices of the first few may still be worth
/// a trial, and the schedules still teach the model.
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

/// Those of the stale winner's compiler, whose costs are on a scale of their own.
void add_stale(const Database& database, const TrialRecord& winner, const Program& program,
               const Target& target, Guidance& guidance) {
  TrialHistory stale;
  database.for_each_outline(winner.workload, winner.compiler, 0,
                            [&](const TrialOutline& trial) { stale.add(trial); });
  add_outdated(recall(database, stale), stale, program, target, guidance);
}

}  // namespace

std::optional<Answers> point_of(const TrialRecord& trial, const Program& program,
                                const Target& target) {
  Steps steps;
  const auto keep_steps = [&](Chooser& chooser) { steps = sketch(program, target, chooser); };
  Answers point = answers_of(replay(keep_steps, trial.choices));
  return to_string(steps) == trial.schedule ? std::optional(std::move(point)) : std::nullopt;
}

std::unique_ptr<Strategy> informed_strategy(const TuneRequest& request, const Program& program,
                                            uint64_t seed, const Database& database,
                                            const SharedHistory& history,
                                            const std::function<void(const std::string&)>& log) {
  const Target& target = request.target;
  const TrialHistory& known = history.known();
  std::map<RecordId, Answers> current;
  std::vector<TrialRecord> outdated;
  for (TrialRecord& trial : recall(database, known)) {
    if (std::optional<Answers> point = point_of(trial, program, target)) {
      current[trial.id] = *std::move(point);
    } else {
      outdated.push_back(std::move(trial));
    }
  }

  Guidance guidance{.describe = describer(program, target)};
  if (request.strategy == StrategyKind::Evolutionary) {
    if (!Ranker::is_installed()) log("XGBoost is not installed, so the model has no trees");
    add_outdated(outdated, known, program, target, guidance);
    if (const auto winner = history.stale_winner();
        winner && known.size() < kTrialsToOutgrowStale) {
      add_stale(database, *winner, program, target, guidance);
    }
    Transfer transfer = transfer_to(database, history.workload(), request.program, target);
    for (const RecordId winner : transfer.winners) {
      log(fmt::format("starting from trial {}, the best of a similar workload", winner));
    }
    std::ranges::move(transfer.leads, std::back_inserter(guidance.leads));
    std::ranges::move(transfer.experience, std::back_inserter(guidance.experience));
  }

  const Space space = [&](Chooser& chooser) { sketch(program, target, chooser); };
  std::unique_ptr<Strategy> strategy =
      make_strategy(request.strategy, space, seed, std::move(guidance));
  for (const auto& [id, point] : current) strategy->observe(point, known.cost(id));
  return strategy;
}

}  // namespace strop
