#pragma once

#include "core/compile/device.h"
#include "measure/checker.h"
#include "measure/device_arguments.h"

namespace strop {

/// Checks a kernel on its GPU, with all the checker's data, poison and guards. The verdict has no
/// time, as the host's clock would count the copies. Throws CandidateFailure if the device refuses
/// the launch or faults.
Verdict check_on_device(Checker& checker, const GpuKernel& kernel, const Device& device,
                        Rigor rigor = Rigor::Quick, Fit fit = Fit::Guarded);
Verdict check_on_device(Checker& checker, const KernelCall& kernel, const Device& device,
                        Rigor rigor = Rigor::Quick, Fit fit = Fit::Guarded);

/// Waits for the queue. Throws CandidateFailure if a kernel in it faulted.
void await_kernels(const Device& device);

/// Throws the CandidateFailure for a StropStatus, other than OK, that a GpuKernel just returned.
[[noreturn]] void fail_on_device(int status);

}  // namespace strop
