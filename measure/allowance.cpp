#include "measure/allowance.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "core/runtime/cgroup.h"
#include "core/target/host.h"
#include "measure/cores.h"

namespace strop {
namespace {

namespace fs = std::filesystem;

/// The positive numbers that a file starts with. A cgroup spells no limit as `max` or `-1`.
std::vector<double> numbers_in(const fs::path& path) {
  std::vector<double> numbers;
  std::ifstream file(path);
  for (double number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

std::vector<fs::path> group_folders(const fs::path& root, const char* controller) {
  std::vector<fs::path> folders;
  const auto add = [](const char* folder, void* all) {
    static_cast<std::vector<fs::path>*>(all)->emplace_back(folder);
  };
  strop_visit_cgroups(root.c_str(), controller, add, &folders);
  return folders;
}

int64_t allowed_memory(const fs::path& root) {
  auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const fs::path& group : group_folders(root, "memory")) {
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      for (const double limit : numbers_in(group / name)) bytes = std::min(bytes, limit);
    }
  }
  return static_cast<int64_t>(bytes);
}

}  // namespace

Allowance host_allowance() { return read_allowance("/", host_cores()); }

Allowance read_allowance(const fs::path& root, const std::vector<int>& mask) {
  std::map<int, std::vector<int>> cores;
  for (const int thread : mask) cores[physical_core(root / "sys", thread)].push_back(thread);

  Allowance allowance{
      .threads = strop_cores_within_quota(root.c_str(), static_cast<int>(mask.size())),
      .memory_bytes = allowed_memory(root)};
  for (const auto& [core, threads] : cores) allowance.cores.push_back(threads);
  return allowance;
}

void confine_thread(const std::vector<int>& mask) { bind_thread(gettid(), mask); }

}  // namespace strop
