// What a process may use of the machine: its affinity mask, and the limits of its cgroups.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace strop {

struct Allowance {
  /// For each physical core, those of its hardware threads that are in the mask.
  std::vector<std::vector<int>> cores;

  /// How many threads may be busy at once: those of the mask, or fewer under a CPU quota.
  int threads = 1;

  /// The machine's memory, or less under a limit.
  int64_t memory_bytes = 0;
};

/// By the calling thread's mask. The quota and the memory are shared with all the other threads.
Allowance host_allowance();

/// By that mask, and by the `proc` and `sys` under `root`. What cannot be read sets no limit.
Allowance read_allowance(const std::filesystem::path& root, const std::vector<int>& mask);

/// Sets the calling thread's mask, which the workers that it starts inherit. Throws Error.
void confine_thread(const std::vector<int>& mask);

}  // namespace strop
