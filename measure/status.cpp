#include "measure/status.h"

#include "core/runtime/abi.h"

namespace strop {

std::string to_string(TrialStatus status) {
  switch (status) {
    case TrialStatus::Ok: return "ok";
    case TrialStatus::Refused: return "refused";
    case TrialStatus::CompileError: return "compile_error";
    case TrialStatus::CompileTimeout: return "compile_timeout";
    case TrialStatus::Crash: return "crash";
    case TrialStatus::Timeout: return "timeout";
    case TrialStatus::OutOfMemory: return "out_of_memory";
    case TrialStatus::Wrong: return "wrong";
  }
  throw InternalError("unknown trial status");
}

std::vector<std::string> trial_status_names() {
  std::vector<std::string> names;
  for (int status = 0; status <= static_cast<int>(TrialStatus::Wrong); ++status) {
    names.push_back(to_string(static_cast<TrialStatus>(status)));
  }
  return names;
}

TrialStatus trial_status_for(int kernel_status) {
  switch (kernel_status) {
    case STROP_OUT_OF_MEMORY: return TrialStatus::OutOfMemory;
    case STROP_UNSUPPORTED_GPU:
    case STROP_GRID_TOO_LARGE: return TrialStatus::Refused;
    case STROP_NO_DEVICE:
    case STROP_DEVICE_ERROR: return TrialStatus::Crash;
    default: return TrialStatus::Wrong;
  }
}

}  // namespace strop
