#include "search/tuner/winners.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "search/tuner/compiler_version.h"
#include "search/tuner/device.h"

namespace strop {
namespace {

void note_damage(const TrialRecord& trial, std::string_view cause, const Notify& notify) {
  notify(fmt::format("trial {} is damaged, and is left out: {}", trial.id, cause));
}

StaleTest stale_test(const Database& database, RecordId workload) {
  const std::vector<DeviceRecord> devices = database.devices();
  const auto device =
      std::ranges::find(devices, database.workload(workload).device, &DeviceRecord::id);
  return StaleTest(device == devices.end() ? DeviceRecord() : *device);
}

/// Oldest first. If none of this compiler's is intact, the stale ones that have not failed under
/// it.
std::vector<TrialRecord> eligible_incumbents(const Database& database, RecordId workload) {
  const StaleTest is_stale = stale_test(database, workload);
  std::vector<TrialRecord> trials = database.incumbents(workload);
  if (std::ranges::any_of(trials, [&](const auto& each) { return each.ok() && !is_stale(each); })) {
    std::erase_if(trials, is_stale);
    return trials;
  }
  database.for_each_outline(workload, is_stale.version(), 0, [&](const TrialOutline& again) {
    std::erase_if(trials, [&](const TrialRecord& trial) {
      return !again.seconds && digest(trial.schedule) == again.schedule_digest;
    });
  });
  return trials;
}

/// The workloads of any sizes that could serve the program on the target, nearest first. A winner
/// for more constant inputs would lay them out in every call.
std::vector<WorkloadRecord> similar_workloads(const Database& database, const Program& program,
                                              const Target& target) {
  const std::optional<ProgramRecord> stored = database.find_program(serialize(program));
  if (!stored) return {};
  const std::set<std::string> constants = constant_inputs(program);
  std::vector<WorkloadRecord> workloads = database.workloads();
  std::erase_if(workloads, [&](const WorkloadRecord& workload) {
    return workload.program != stored->id || workload.target != target.name() ||
           workload.sizes.size() != program.sizes.size() ||
           !std::ranges::includes(constants, workload.constants);
  });
  const std::optional<DeviceRecord> host = find_host_device(database, target);
  std::ranges::sort(workloads, {}, [&](const WorkloadRecord& workload) {
    const bool foreign = !host || workload.device != host->id;
    return std::tuple(workload.constants != constants, std::abs(workload.threads - target.threads),
                      foreign, -workload.id);
  });
  return workloads;
}

}  // namespace

std::optional<TrialRecord> best_intact_trial(const Database& database, RecordId workload,
                                             const Notify& notify) {
  for (auto trials = eligible_incumbents(database, workload); !trials.empty(); trials.pop_back()) {
    if (trials.back().ok()) return trials.back();
    note_damage(trials.back(), trials.back().message, notify);
  }
  return std::nullopt;
}

std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program, const Notify& notify) {
  for (auto trials = eligible_incumbents(database, workload.id); !trials.empty();
       trials.pop_back()) {
    const TrialRecord& trial = trials.back();
    try {
      if (!trial.ok()) throw InputError(trial.message);
      const Source source{.name = "its schedule", .text = trial.schedule};
      return Winner{trial, parse_schedule(source, specialize(program, workload.sizes))};
    } catch (const InputError& error) {
      note_damage(trial, error.what(), notify);
    }
  }
  return std::nullopt;
}

void note_stale(const Database& database, const std::vector<TrialRecord>& winners,
                const Notify& notify) {
  std::map<std::string, std::vector<std::string>> by_compiler;
  for (const TrialRecord& winner : winners) {
    if (!stale_test(database, winner.workload)(winner)) continue;
    by_compiler[winner.compiler].push_back(std::to_string(winner.id));
  }
  for (const auto& [compiler, ids] : by_compiler) {
    const bool one = ids.size() == 1;
    notify(fmt::format(
        "{} {} {} stale, from another compiler ({}): `strop tune` checks and times {} again",
        one ? "trial" : "trials", join(ids), one ? "is" : "are", compiler, one ? "it" : "them"));
  }
}

std::optional<Winner> find_winner(const Database& database, const Program& program,
                                  const Sizes& sizes, const Target& target, const Notify& notify) {
  for (const WorkloadRecord& workload : similar_workloads(database, program, target)) {
    if (workload.sizes != sizes) continue;
    if (std::optional<Winner> winner = load_winner(database, workload, program, notify)) {
      note_stale(database, {winner->trial}, notify);
      return winner;
    }
  }
  return std::nullopt;
}

std::vector<Winner> find_winners(const Database& database, const Program& program,
                                 const Target& target, const Notify& notify) {
  std::set<Sizes> shapes;
  std::vector<Winner> winners;
  std::vector<TrialRecord> trials;
  for (const WorkloadRecord& workload : similar_workloads(database, program, target)) {
    if (shapes.contains(workload.sizes)) continue;
    if (std::optional<Winner> winner = load_winner(database, workload, program, notify)) {
      shapes.insert(workload.sizes);
      trials.push_back(winner->trial);
      winners.push_back(*std::move(winner));
    }
  }
  note_stale(database, trials, notify);
  return winners;
}

}  // namespace strop
