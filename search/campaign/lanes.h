// Which workloads are searched side by side, and on what. This asks the machine nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/target/gpu.h"
#include "measure/allowance.h"

namespace strop {

struct GpuId {
  GpuApi api = GpuApi::Cuda;
  int ordinal = 0;

  bool operator==(const GpuId&) const = default;
};

/// What a workload must have to itself.
struct Demand {
  int cores = 1;            ///< Physical ones. If there are not that many, it takes them all.
  std::vector<GpuId> gpus;  ///< Any one of these. None for a CPU workload.
  double memory_bytes = 0;
};

/// A workload's part of the machine, for its compilers too.
struct Lane {
  size_t workload = 0;
  std::vector<int> mask;
  std::optional<GpuId> gpu;

  bool operator==(const Lane&) const = default;
};

/// Gives a lane to the first of the `wanted` workloads, and to each later one that still fits, up
/// to `jobs` in all. No two share a physical core or a GPU. The cores that are over are dealt out.
/// `demands` is by workload.
std::vector<Lane> assign_lanes(const std::vector<size_t>& wanted,
                               const std::vector<Demand>& demands, const Allowance& machine,
                               int jobs);

}  // namespace strop
