#include "measure/allowance.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "core/support/error.h"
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

bool lists(const std::string& names, std::string_view name) {
  return fmt::format(",{},", names).find(fmt::format(",{},", name)) != std::string::npos;
}

/// The kernel writes a space or a backslash in a mount's path as `\040` or `\134`.
std::string unescape(std::string path) {
  for (size_t at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
    path.replace(at, 4, 1, static_cast<char>(std::strtol(path.substr(at + 1, 3).c_str(), {}, 8)));
  }
  return path;
}

/// The process's group in the hierarchy of a version 1 controller or, with none, in version 2's.
fs::path own_group(const fs::path& root, std::string_view controller) {
  std::ifstream file(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, group)) {
    if (lists(controllers, controller)) return group;
  }
  return {};
}

struct Mount {
  fs::path group;  ///< The one that it shows at its top.
  fs::path folder;
  std::string type;
  std::string options;
};

Mount parse_mount(const std::string& line) {
  std::istringstream words(line);
  std::string skipped;
  std::string group;
  std::string folder;
  words >> skipped >> skipped >> skipped >> group >> folder;
  while (words >> skipped && skipped != "-") {
  }
  Mount mount{.group = unescape(group), .folder = unescape(folder)};
  words >> mount.type >> skipped >> mount.options;
  return mount;
}

/// Those of the process's own group and of each visible one above it, whose limits all apply.
std::vector<fs::path> group_folders(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const Mount mount = parse_mount(line);
    const bool is_version_1 = mount.type == "cgroup" && lists(mount.options, controller);
    if (!is_version_1 && mount.type != "cgroup2") continue;
    const fs::path descent =
        own_group(root, is_version_1 ? controller : "").lexically_relative(mount.group);
    if (descent.empty() || *descent.begin() == "..") continue;
    folders.push_back(root / mount.folder.relative_path());
    for (const fs::path& name : descent) folders.push_back(folders.back() / name);
  }
  return folders;
}

/// In cores' worth of time.
std::optional<double> quota_of(const fs::path& group) {
  const std::vector<double> both = numbers_in(group / "cpu.max");
  if (both.size() == 2) return both[0] / both[1];
  const std::vector<double> quota = numbers_in(group / "cpu.cfs_quota_us");
  const std::vector<double> period = numbers_in(group / "cpu.cfs_period_us");
  if (quota.empty() || period.empty()) return std::nullopt;
  return quota[0] / period[0];
}

/// Part of a core buys no thread, as one that outruns its quota is stopped in mid-call.
int allowed_threads(const fs::path& root, size_t in_mask) {
  auto threads = static_cast<double>(in_mask);
  for (const fs::path& group : group_folders(root, "cpu")) {
    threads = std::min(threads, quota_of(group).value_or(threads));
  }
  return std::max(1, static_cast<int>(threads));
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

  Allowance allowance{.threads = allowed_threads(root, mask.size()),
                      .memory_bytes = allowed_memory(root)};
  for (const auto& [core, threads] : cores) allowance.cores.push_back(threads);
  return allowance;
}

void confine_thread(const std::vector<int>& mask) { bind_thread(gettid(), mask); }

}  // namespace strop
