#include "search/campaign/lanes.h"

#include <algorithm>

namespace strop {
namespace {

std::vector<int> whole_mask(const Allowance& machine) {
  std::vector<int> mask;
  for (const std::vector<int>& core : machine.cores) {
    mask.insert(mask.end(), core.begin(), core.end());
  }
  return mask;
}

/// Under a quota a lane gets one thread of each core, as a compiler would run on every other.
std::vector<std::vector<int>> cores_to_share(const Allowance& machine) {
  std::vector<std::vector<int>> cores = machine.cores;
  if (machine.threads < std::ssize(whole_mask(machine))) {
    cores.resize(std::min(cores.size(), static_cast<size_t>(machine.threads)));
    for (std::vector<int>& core : cores) core.resize(1);
  }
  return cores;
}

std::optional<GpuId> free_gpu(const Demand& demand, const std::vector<Lane>& lanes) {
  for (const GpuId& gpu : demand.gpus) {
    if (std::ranges::none_of(lanes, [&](const Lane& lane) { return lane.gpu == gpu; })) return gpu;
  }
  return std::nullopt;
}

/// Neighbouring cores, which tend to share a cache, go to the same lane.
void deal_cores(const std::vector<std::vector<int>>& cores, const std::vector<size_t>& widths,
                std::vector<Lane>& lanes) {
  auto core = cores.begin();
  for (size_t i = 0; i < lanes.size(); ++i) {
    for (size_t dealt = 0; dealt < widths[i]; ++dealt, ++core) {
      lanes[i].mask.insert(lanes[i].mask.end(), core->begin(), core->end());
    }
  }
}

}  // namespace

std::vector<Lane> assign_lanes(const std::vector<size_t>& wanted,
                               const std::vector<Demand>& demands, const Allowance& machine,
                               int jobs) {
  const std::vector<std::vector<int>> cores = cores_to_share(machine);
  size_t free_cores = cores.size();
  auto free_bytes = static_cast<double>(machine.memory_bytes);
  std::vector<Lane> lanes;
  std::vector<size_t> widths;
  for (const size_t workload : wanted) {
    if (free_cores == 0 || std::ssize(lanes) == jobs) break;
    const Demand& demand = demands[workload];
    const size_t width = std::min(static_cast<size_t>(demand.cores), cores.size());
    const std::optional<GpuId> gpu = free_gpu(demand, lanes);
    const bool fits = width <= free_cores && demand.memory_bytes <= free_bytes &&
                      gpu.has_value() != demand.gpus.empty();
    if (!fits && !lanes.empty()) continue;
    lanes.push_back({.workload = workload, .gpu = gpu});
    widths.push_back(width);
    free_cores -= width;
    free_bytes -= demand.memory_bytes;
  }

  if (lanes.size() == 1) {
    lanes.front().mask = whole_mask(machine);
  } else if (!lanes.empty()) {
    for (; free_cores > 0; --free_cores) ++*std::ranges::min_element(widths);
    deal_cores(cores, widths, lanes);
  }
  return lanes;
}

}  // namespace strop
