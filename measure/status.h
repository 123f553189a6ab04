#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/support/error.h"

namespace strop {

/// How the attempt at one candidate ended.
enum class TrialStatus : uint8_t {
  Ok,
  Refused,  ///< The schedule is illegal, or asks too much of a GPU.
  CompileError,
  CompileTimeout,
  Crash,
  Timeout,  ///< It hangs, or is too slow to be worth waiting for.
  OutOfMemory,
  Wrong,  ///< The last.
};

/// As databases store it: `ok`, `compile_timeout`.
std::string to_string(TrialStatus status);
std::vector<std::string> trial_status_names();

/// What it means for a candidate that it returned this StropStatus, which is not OK.
TrialStatus trial_status_for(int kernel_status);

/// The end of one candidate, but not of the search.
class CandidateFailure : public Error {
 public:
  CandidateFailure(TrialStatus status, const std::string& reason) : Error(reason), status(status) {}

  TrialStatus status;
};

}  // namespace strop
