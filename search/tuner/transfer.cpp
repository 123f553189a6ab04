#include "search/tuner/transfer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>

#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "search/space/sketch.h"
#include "search/tuner/history.h"
#include "search/tuner/recorded.h"

namespace strop {
namespace {

// These bound the time that a search takes to start, however large the database.
constexpr size_t kMostRelatives = 3;
constexpr int64_t kNewestTrials = 400;
constexpr size_t kSamplesEach = 40;

/// Another workload of the same device.
struct Relative {
  WorkloadRecord workload;
  const Program* program = nullptr;  ///< Null unless it has the same structure.
  double distance = 0;
};

double octaves_apart(int64_t a, int64_t b) {
  return std::abs(std::log2(static_cast<double>(std::max<int64_t>(a, 1)) /
                            static_cast<double>(std::max<int64_t>(b, 1))));
}

/// The workload as it would be for `to`, which differs from its program in names alone.
WorkloadRecord renamed(const WorkloadRecord& workload, const Program& from, const Program& to) {
  WorkloadRecord result = workload;
  result.sizes.clear();
  result.constants.clear();
  const std::vector<int64_t> sizes = size_values(from, workload.sizes);
  for (size_t i = 0; i < sizes.size(); ++i) result.sizes[to.name_of(to.sizes.at(i))] = sizes[i];
  for (size_t i = 0; i < from.parameters.size(); ++i) {
    if (workload.constants.contains(from.parameters[i].name)) {
      result.constants.insert(to.parameters.at(i).name);
    }
  }
  return result;
}

/// Between two workloads with the same names. Constant inputs change what is worth packing.
double distance(const WorkloadRecord& a, const WorkloadRecord& b) {
  double sum = octaves_apart(a.threads, b.threads) + (a.constants == b.constants ? 0 : 2);
  for (const auto& [name, size] : a.sizes) sum += octaves_apart(size, b.sizes.at(name));
  return sum;
}

class Finder {
 public:
  Finder(const Database& database, RecordId workload, const Program& program, const Target& target)
      : database_(database), own_(database.workload(workload)), program_(program), target_(target) {
    const std::string structure = structure_digest(program);
    for (const ProgramRecord& record : database.programs()) {
      if (record.structure == structure) twins_[record.id] = std::nullopt;
    }
  }

  Transfer find() {
    Transfer transfer;
    for (const Relative& relative : relatives()) {
      if (transfer.experience.size() == kMostRelatives) break;
      const std::optional<TrialRecord> best = database_.best_trial(relative.workload.id);
      if (!best) continue;
      try {
        if (relative.program != nullptr) add_leads(relative, *best, transfer);
        transfer.experience.push_back(experience_of(relative.workload, best->compiler));
      } catch (const InputError&) {
        continue;  // It is damaged.
      }
    }
    return transfer;
  }

 private:
  Program stored_program(RecordId id) const {
    return deserialize_program(database_.program(id).text);
  }

  Target target_of(const WorkloadRecord& workload) const {
    Target target = target_;
    target.threads = std::max(workload.threads, 1);
    return target;
  }

  /// The same kernel by distance, and then the others, newest first.
  std::vector<Relative> relatives() {
    std::vector<Relative> found;
    for (const WorkloadRecord& workload : database_.workloads()) {
      if (workload.id == own_.id || workload.device != own_.device) continue;
      Relative relative{workload};
      try {
        if (const auto twin = twins_.find(workload.program); twin != twins_.end()) {
          if (!twin->second) twin->second = stored_program(workload.program);
          relative.program = &*twin->second;
          relative.distance = distance(renamed(workload, *relative.program, program_), own_);
        }
      } catch (const InputError&) {
        continue;  // It is damaged.
      }
      found.push_back(std::move(relative));
    }
    std::ranges::sort(found, {}, [](const Relative& relative) {
      return std::tuple(relative.program == nullptr, relative.distance, -relative.workload.id);
    });
    return found;
  }

  /// At the relative's sizes, both programs' sketches ask the same questions in the same order.
  /// One lead lets this shape's preferences settle all that the winner left to its own, and the
  /// other keeps every answer.
  void add_leads(const Relative& relative, const TrialRecord& best, Transfer& transfer) const {
    const Target target = target_of(relative.workload);
    const Program theirs = recorded_program(*relative.program, relative.workload);
    const Program ours =
        recorded_program(program_, renamed(relative.workload, *relative.program, program_));
    const DecisionPath path = replay_in_order(
        [&](Chooser& chooser) { sketch(ours, target, chooser); },
        replay([&](Chooser& chooser) { sketch(theirs, target, chooser); }, best.choices));
    transfer.winners.push_back(best.id);
    transfer.leads.push_back(departures(path));
    transfer.leads.push_back(answers_of(path));
  }

  /// The costs of two compilers are not on one scale.
  SampleGroup experience_of(const WorkloadRecord& workload, const std::string& compiler) const {
    TrialHistory history;
    std::vector<std::pair<std::string, double>> schedules;
    database_.for_each_trial({workload.id}, kNewestTrials, [&](const TrialRecord& trial) {
      if (trial.compiler != compiler) return;
      const std::optional<double> cost = history.add(outline_of(trial)).cost;
      if (cost) schedules.emplace_back(trial.schedule, *cost);
    });
    return sample_trials(schedules, recorded_program(stored_program(workload.program), workload),
                         target_of(workload));
  }

  const Database& database_;
  WorkloadRecord own_;
  const Program& program_;
  const Target& target_;
  std::map<RecordId, std::optional<Program>> twins_;  ///< Of the same structure, read when needed.
};

}  // namespace

Transfer transfer_to(const Database& database, RecordId workload, const Program& program,
                     const Target& target) {
  return Finder(database, workload, program, target).find();
}

SampleGroup sample_trials(const std::vector<std::pair<std::string, double>>& schedules,
                          const Program& program, const Target& target) {
  SampleGroup group;
  const size_t count = std::min(schedules.size(), kSamplesEach);
  for (size_t i = 0; i < count; ++i) {
    const auto& [text, cost] = schedules[i * schedules.size() / count];
    try {
      group.push_back({features_of(program, parse_steps({"schedule", text}), target), cost});
    } catch (const Error&) {
      continue;
    }
  }
  return group;
}

}  // namespace strop
