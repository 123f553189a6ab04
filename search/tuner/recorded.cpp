#include "search/tuner/recorded.h"

#include <algorithm>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "core/schedule/text.h"
#include "core/support/source.h"
#include "db/database.h"
#include "search/tuner/device.h"

namespace strop {

Target recorded_target(const WorkloadRecord& workload, const DeviceRecord& device) {
  Target target = parse_target(workload.target, std::max(workload.threads, 1));
  if (target.gpu) {
    recall_block_limits(device, *target.gpu);
    return target;
  }
  Caches& caches = target.caches;
  for (const auto& [name, bytes] : {std::pair{"line", &caches.line}, std::pair{"l1", &caches.l1},
                                    std::pair{"l2", &caches.l2}, std::pair{"l3", &caches.l3}}) {
    const auto stored = device.caches.find(name);
    if (stored != device.caches.end() && stored->second > 0) *bytes = stored->second;
  }
  return target;
}

Program recorded_program(const Program& program, const WorkloadRecord& workload) {
  size_values(program, workload.sizes);  // Names any that are missing.
  return specialize(with_constant_inputs(program, workload.constants), workload.sizes);
}

TuneResult recorded_result(const Database& database, const RunRecord& run, TuneEnd end,
                           const std::string& compiler) {
  TuneResult result{
      .end = end,
      .progress = {.trials = run.spent_trials,
                   .failures = database.count_failures(run),
                   .earlier_trials = database.count_trials(run.workload) - run.spent_trials,
                   .elapsed_seconds = run.spent_seconds},
      .workload = run.workload};

  // If a run failed without a best of its own, then that of an earlier run no longer works.
  const std::optional<TrialRecord> best = database.best_trial(run.workload, compiler);
  if (!best || (end == TuneEnd::Failed && best->run != run.id)) return result;
  try {
    result.best = parse_steps({"schedule", best->schedule});
  } catch (const SourceError&) {
    return result;  // The record is damaged. The workload's next search replaces it.
  }
  result.progress.best_seconds = best->seconds;
  if (best->speedup && best->seconds) {
    result.progress.default_seconds = *best->speedup * *best->seconds;
  }
  result.progress.share_of_peak = best->share_of_peak;
  result.baselines = database.baselines(best->id);
  return result;
}

}  // namespace strop
