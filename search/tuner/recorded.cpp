#include "search/tuner/recorded.h"

#include <algorithm>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "search/tuner/device.h"

namespace strop {

Target recorded_target(const WorkloadRecord& workload, const DeviceRecord& device) {
  Target target = parse_target(workload.target, std::max(workload.threads, 1));
  if (target.gpu) {
    recall_block_limits(device, *target.gpu);
    return target;
  }
  Caches& caches = target.caches;
  for (const auto& [name, bytes] : {std::pair{"line", &caches.line}, std::pair{"l1", &caches.l1},
                                    std::pair{"l2", &caches.l2}, std::pair{"l3", &caches.l3}}) {
    const auto stored = device.caches.find(name);
    if (stored != device.caches.end() && stored->second > 0) *bytes = stored->second;
  }
  return target;
}

Program recorded_program(const Program& program, const WorkloadRecord& workload) {
  size_values(program, workload.sizes);  // Names any that are missing.
  return specialize(with_constant_inputs(program, workload.constants), workload.sizes);
}

}  // namespace strop
