// A workload as the tuner saw it, from its records alone.
#pragma once

#include "core/ir/program.h"
#include "core/target/target.h"
#include "db/records.h"

namespace strop {

/// With the caches and the limits on a block of the recorded device, which need not be here.
/// Throws InputError if this Strop does not know the target.
Target recorded_target(const WorkloadRecord& workload, const DeviceRecord& device);

/// With the workload's sizes and constant inputs. Throws InputError if they do not suit it.
Program recorded_program(const Program& program, const WorkloadRecord& workload);

}  // namespace strop
