#pragma once

#include <cstdint>
#include <string>

#include "core/compile/gpu_code.h"

namespace strop {

struct CandidateCode {
  std::string object;
  int64_t spill_bytes = 0;  ///< The most that a GPU's thread stores for want of registers.
};

/// Throws as `require_residency` does.
CandidateCode compile_candidate(const Function& loops, const Target& target);

/// Throws InputError if one block needs more registers than a multiprocessor has.
void require_residency(const LaunchResources& launch, const Gpu& gpu);

}  // namespace strop
