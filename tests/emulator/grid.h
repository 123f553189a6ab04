#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tests/emulator/module.h"

namespace strop::emulator {

struct GridShape {
  Dim3 grid;
  Dim3 block;
  size_t shared_bytes = 0;
};

/// Runs a launch. The blocks go one after another, and a block's threads are fibers, which take
/// turns at barriers and warp instructions; both in a shuffled order. Throws Fault for a race, a
/// barrier that not all reach, or an access that is misaligned or outside `device_memory`.
void run_grid(const HostKernel& kernel, const GridShape& shape, void** parameters,
              const std::vector<std::span<std::byte>>& device_memory);

}  // namespace strop::emulator
