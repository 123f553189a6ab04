// A workload as the tuner saw it, and what came of a run, from the records alone.
#pragma once

#include <string>

#include "core/ir/program.h"
#include "core/target/target.h"
#include "db/records.h"
#include "search/tuner/tuner.h"

namespace strop {

/// With the caches and the limits on a block of the recorded device, which need not be here.
/// Throws InputError if this Strop does not know the target.
Target recorded_target(const WorkloadRecord& workload, const DeviceRecord& device);

/// With the workload's sizes and constant inputs. Throws InputError if they do not suit it.
Program recorded_program(const Program& program, const WorkloadRecord& workload);

/// With all that the run has spent, and the workload's best under that compiler. It has no cause.
TuneResult recorded_result(const Database& database, const RunRecord& run, TuneEnd end,
                           const std::string& compiler);

}  // namespace strop
