#include "measure/device_check.h"

#include "core/runtime/abi.h"
#include "measure/status.h"

namespace strop {

Verdict check_on_device(Checker& checker, const GpuKernel& kernel, const Device& device,
                        Rigor rigor, Fit fit) {
  return check_on_device(checker, KernelCall(std::cref(kernel)), device, rigor, fit);
}

Verdict check_on_device(Checker& checker, const KernelCall& kernel, const Device& device,
                        Rigor rigor, Fit fit) {
  const auto call = [&](const Arguments& arguments) {
    const DeviceArguments copy(arguments, device, fit);
    const int status = copy.launch(kernel);
    if (status != STROP_OK && status != STROP_OUT_OF_RANGE) fail_on_device(status);
    await_kernels(device);
    copy.copy_to(arguments);
    return status;
  };
  Verdict verdict = checker.check(call, rigor);
  verdict.seconds = 0;
  return verdict;
}

void await_kernels(const Device& device) {
  try {
    device.synchronize();
  } catch (const Error& fault) {
    throw CandidateFailure(TrialStatus::Crash, fmt::format("the device faulted: {}", fault.what()));
  }
}

void fail_on_device(int status) {
  throw CandidateFailure(trial_status_for(status),
                         "the kernel failed: " + describe_gpu_status(status));
}

}  // namespace strop
