#include "search/explain/explanation.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "search/explain/spills.h"
#include "search/model/estimate.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "search/tuner/recorded.h"

namespace strop {
namespace {

/// Smaller costs are within the model's error.
constexpr double kLeastShare = 0.02;

std::vector<Explanation::Cost> costs_of(const TimeEstimate& estimate) {
  std::vector<Explanation::Cost> costs;
  for (size_t i = 0; i < kResources; ++i) {
    const double share = estimate.demands[i] / estimate.seconds;
    if (share < kLeastShare) continue;
    costs.push_back({std::string(to_string(static_cast<Resource>(i))), std::min(share, 1.0)});
  }
  std::ranges::sort(costs, std::greater{}, &Explanation::Cost::share);
  return costs;
}

std::vector<Explanation::Tile> tiles_of(const Analysis& analysis, const Caches& caches) {
  std::vector<Explanation::Tile> tiles;
  for (const LoopFootprint& footprint : analysis.footprints) {
    Explanation::Tile tile{footprint.loop, footprint.trips, std::llround(footprint.bytes),
                           "memory"};
    for (const auto& [level, bytes] :
         {std::pair{"L3", caches.l3}, std::pair{"L2", caches.l2}, std::pair{"L1", caches.l1}}) {
      if (tile.bytes > bytes) continue;
      tile.level = level;
      tile.level_bytes = bytes;
    }
    if (tile.bytes > 0) tiles.push_back(tile);
  }
  return tiles;
}

/// The steps of `steps` that `others` lacks, in their order.
std::vector<std::string> difference(const Steps& steps, Steps others) {
  std::vector<std::string> lines;
  for (const Step& step : steps) {
    const auto twin = std::ranges::find(others, step);
    if (twin == others.end()) {
      lines.push_back(to_string(step));
    } else {
      others.erase(twin);
    }
  }
  return lines;
}

/// A GPU's default hangs on more than its record keeps, and every search starts with it.
Steps usual_schedule(const Database& database, RecordId workload, const Program& program,
                     const Target& target) {
  if (!target.gpu) return default_schedule(program, target);
  const TrialRecord first = database.trials(workload).front();
  return first.status == kTrialDamaged ? default_schedule(program, target)
                                       : parse_steps({"the default schedule", first.schedule});
}

void add_roofline(const Limits& limits, const Program& program, Explanation& explanation) {
  const TrialRecord& trial = explanation.trial;
  explanation.roofline_seconds = roofline_seconds(limits, program);
  if (!trial.seconds) return;
  // The limits were measured at another moment, so a kernel at the limit can seem to pass it.
  explanation.roofline_share =
      std::min(1.0, trial.share_of_peak.value_or(*explanation.roofline_seconds / *trial.seconds));
}

Explanation explain(const Database& database, const TrialRecord& trial) {
  if (trial.status == kTrialDamaged) throw InputError(trial.message);
  const WorkloadRecord workload = database.workload(trial.workload);
  const DeviceRecord device = database.device(workload.device);
  const Target target = recorded_target(workload, device);
  const Program program =
      recorded_program(deserialize_program(database.program(workload.program).text), workload);
  const Steps steps = parse_schedule({"its schedule", trial.schedule}, program);
  const Steps usual = usual_schedule(database, workload.id, program, target);
  const Analysis analysis = analyze(program, steps, target);

  Explanation explanation{.trial = trial,
                          .costs = costs_of(estimate_time(analysis, target)),
                          .tiles = tiles_of(analysis, modelled_caches(target)),
                          .launches = analysis.launches,
                          .spills = count_spills(program, steps, target),
                          .added_steps = difference(steps, usual),
                          .removed_steps = difference(usual, steps)};
  if (const std::optional<Limits> limits = stored_limits(device, workload)) {
    add_roofline(*limits, program, explanation);
  }
  return explanation;
}

}  // namespace

Explanation explain_trial(const Database& database, RecordId trial) {
  const TrialRecord record = database.trial(trial);
  try {
    return explain(database, record);
  } catch (const InputError& error) {
    throw InputError("cannot explain trial {}: {}", trial, error.what());
  }
}

}  // namespace strop
