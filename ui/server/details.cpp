#include "ui/server/details.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/ir/print.h"
#include "ui/server/analysis.h"
#include "ui/server/overview.h"
#include "ui/terminal_text.h"

namespace strop::dashboard {
namespace {

/// Enough to rank the choices, and few enough to read at once.
constexpr int64_t kTrialsForChoices = 1000;

/// A kernel that was written in C++ has no source.
std::string source_of(const StoredProgram& stored) {
  const bool has_source = !stored.record.source.empty();
  return has_source || !stored.program ? stored.record.source : to_string(*stored.program);
}

Json points_json(const std::vector<TrialRecord>& trials) {
  std::vector<Json> points;
  for (const TrialRecord& trial : trials) {
    points.push_back(Json::object({{"id", trial.id},
                                   {"number", trial.number},
                                   {"run", trial.run},
                                   {"status", trial.status},
                                   {"seconds", trial.seconds},
                                   {"predicted", trial.predicted},
                                   {"created_at", trial.created_at}}));
  }
  return points;
}

std::vector<TrialRecord> timed_only(std::vector<TrialRecord> trials) {
  std::erase_if(trials, [](const auto& trial) { return !trial.ok() || !(trial.seconds > 0); });
  return trials;
}

Json effect_json(const ChoiceEffect& effect, const std::map<std::string, int64_t>& best) {
  std::vector<Json> values;
  for (const ChoiceEffect::Value& value : effect.values) {
    values.push_back(
        Json::object({{"value", value.value},
                      {"trials", value.trials},
                      {"best_trial", value.best_trial},
                      {"seconds", std::vector(value.seconds.begin(), value.seconds.end())}}));
  }
  return Json::object(
      {{"name", effect.name},
       {"importance", effect.importance},
       {"best_value", best.contains(effect.name) ? Json(best.at(effect.name)) : Json()},
       {"values", values}});
}

}  // namespace

Json workload_details(const Snapshot& snapshot, const StoredWorkload& workload) {
  const RecordId id = workload.record.id;
  std::map<std::string, int64_t> statuses;
  int64_t good = snapshot.survey().count_trials(id);
  snapshot.survey().for_each_failure(id, [&](const Failures& failures) {
    statuses[failures.status] += failures.trials;
    good -= failures.trials;
  });
  statuses[std::string(kTrialOk)] = good;

  std::vector<Json::Member> members = workload_members(snapshot, workload);
  members.emplace_back("source", source_of(*workload.stored));
  members.emplace_back("source_name", workload.stored->record.source_name);
  members.emplace_back("statuses", statuses);
  return Json::object(members);
}

Json history_json(const Snapshot& snapshot, RecordId workload, int64_t points) {
  return Json::object(
      {{"total", snapshot.survey().count_trials(workload)},
       {"points", points_json(snapshot.survey().sample(workload, points))},
       {"best", points_json(timed_only(snapshot.database().incumbents(workload)))}});
}

Json choices_json(const Snapshot& snapshot, RecordId workload) {
  // A sample would miss most of the winners, so all of them are added.
  const std::vector<TrialRecord> winners = timed_only(snapshot.database().incumbents(workload));
  std::vector<TrialRecord> trials =
      timed_only(snapshot.survey().sample(workload, kTrialsForChoices));
  std::erase_if(trials, [](const TrialRecord& trial) { return trial.incumbent; });
  trials.insert(trials.end(), winners.begin(), winners.end());

  const TrialRecord best = winners.empty() ? TrialRecord() : winners.back();
  std::vector<Json> choices;
  for (const ChoiceEffect& effect : choice_effects(trials)) {
    choices.push_back(effect_json(effect, best.choices));
  }
  return Json::object({{"trials", trials.size()}, {"choices", choices}});
}

std::vector<Failures> failure_causes(const Snapshot& snapshot, RecordId workload) {
  std::map<std::pair<std::string, std::string>, Failures> by_cause;
  snapshot.survey().for_each_failure(workload, [&](const Failures& failures) {
    Failures& cause = by_cause[{failures.status, cause_of(failures.message)}];
    const int64_t earlier = cause.trials;
    if (earlier == 0 || failures.first < cause.first) cause = failures;
    cause.trials = earlier + failures.trials;
  });
  std::vector<Failures> causes;
  for (auto& [key, cause] : by_cause) causes.push_back(std::move(cause));
  std::ranges::sort(causes, {},
                    [](const Failures& cause) { return std::pair(-cause.trials, cause.first); });
  return causes;
}

std::vector<std::string> stages_of(const StoredWorkload& workload) {
  if (!workload.is_on_gpu()) return {"loops", "asm", "llvm"};
  if (workload.record.target.starts_with("cuda")) return {"loops", "cuda", "ptx"};
  return {"loops", "opencl"};
}

Json trial_details(Snapshot& snapshot, const TrialRecord& trial) {
  const StoredWorkload& workload = snapshot.owner(trial.workload);
  std::vector<Json::Member> members = trial_members(workload, trial);
  members.emplace_back("choices", trial.choices);
  members.emplace_back("samples", trial.samples);
  members.emplace_back("stages", stages_of(workload));
  members.emplace_back("command", fmt::format("strop verify --trial {} --db {}", trial.id,
                                              shell_word(snapshot.site().database)));
  return Json::object(members);
}

}  // namespace strop::dashboard
