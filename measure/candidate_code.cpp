#include "measure/candidate_code.h"

#include <algorithm>
#include <utility>

#include "core/compile/kernel.h"
#include "core/support/error.h"
#include "core/support/integers.h"

namespace strop {

CandidateCode compile_candidate(const Function& loops, const Target& target) {
  if (!target.gpu) return {compile_object(loops, target)};
  GpuCode code = compile_for_gpu(loops, *target.gpu);
  CandidateCode candidate{std::move(code.object)};
  for (const LaunchResources& launch : code.launches) {
    require_residency(launch, *target.gpu);
    candidate.spill_bytes = std::max(candidate.spill_bytes, launch.spill_bytes);
  }
  return candidate;
}

void require_residency(const LaunchResources& launch, const Gpu& gpu) {
  constexpr int64_t kRegisterGranule = 8;  // They are handed out in eights, to whole warps.
  const int64_t needed =
      round_up(launch.registers, kRegisterGranule) * round_up(launch.threads, gpu.subgroup);
  if (needed <= gpu.registers) return;
  throw InputError(
      "a block of {} threads with {} registers each cannot be resident: it needs {} of a "
      "multiprocessor's {}",
      launch.threads, launch.registers, needed, gpu.registers);
}

}  // namespace strop
