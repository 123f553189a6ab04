#include "tools/cli/commands/stored_trial.h"

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/support/error.h"
#include "search/tuner/recorded.h"
#include "tools/cli/common/records.h"
#include "tools/cli/common/workload.h"

namespace strop::cli {

StoredTrial load_trial(const CommonOptions& common) {
  const Database database = open_database(common);
  const TrialRecord trial = database.trial(common.trial.value());
  if (trial.status == kTrialDamaged) {
    throw InputError("trial {} is damaged: {}", trial.id, trial.message);
  }
  const WorkloadRecord workload = database.workload(trial.workload);
  const Program program = deserialize_program(database.program(workload.program).text);
  return {.workload = workload,
          .target = recorded_target(workload, database.device(workload.device)),
          .program = with_constant_inputs(program, workload.constants),
          .schedule = {.name = fmt::format("trial {}", trial.id), .text = trial.schedule}};
}

CommonOptions with_flags_of_trial(CommonOptions common) {
  if (!common.trial) return common;
  if (!common.kernel.empty() || !common.kernel_name.empty() || !common.defines.empty() ||
      !common.constants.empty() || !common.sizes.empty() || common.target || common.threads ||
      common.schedule) {
    throw InputError(
        "--trial settles the kernel, its sizes, the target, the threads and the schedule: leave "
        "out the arguments that name them");
  }
  const StoredTrial trial = load_trial(common);
  common.sizes = {trial.workload.sizes};
  common.target = trial.workload.target;
  common.threads = trial.workload.threads;
  common.schedule = "of " + trial.schedule.name;
  return common;
}

Program choose_program(const CommonOptions& common) {
  if (common.trial) return load_trial(common).program;
  if (common.kernel.empty()) throw InputError("KERNEL is required, unless --trial names one");
  return load_program(load_source(common), common);
}

}  // namespace strop::cli
