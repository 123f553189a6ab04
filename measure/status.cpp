#include "measure/status.h"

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

}  // namespace strop
