#include "core/target/host.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "core/target/extensions.h"

namespace strop {
namespace {

/// The first word of a file under a core's folder in sysfs, or nothing.
std::string core_attribute(int core, const std::string& path) {
  std::string word;
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/{}", core, path)) >> word;
  return word;
}

/// Reads sizes such as `512K`.
int64_t parse_bytes(const std::string& text) {
  const int64_t number = std::strtoll(text.c_str(), nullptr, 10);
  if (text.ends_with('M')) return number << 20;
  return text.ends_with('K') ? number << 10 : number;
}

void update(int64_t& field, int64_t reported) {
  if (reported > 0) field = reported;
}

Caches detect_caches() {
  // The C library asks the processor, which works in sandboxes that hide sysfs. The kernel knows
  // more processors, and how the last level is divided, so it has the last word.
  Caches caches;
  update(caches.line, sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
  update(caches.l1, sysconf(_SC_LEVEL1_DCACHE_SIZE));
  update(caches.l2, sysconf(_SC_LEVEL2_CACHE_SIZE));
  update(caches.l3, sysconf(_SC_LEVEL3_CACHE_SIZE));

  const int core = host_cores().front();
  for (int index = 0;; ++index) {
    const auto attribute = [&](std::string_view name) {
      return core_attribute(core, fmt::format("cache/index{}/{}", index, name));
    };
    const std::string level = attribute("level");
    if (level.empty()) return caches;
    if (attribute("type") == "Instruction") continue;
    const int64_t bytes = parse_bytes(attribute("size"));
    if (level == "1") update(caches.l1, bytes);
    if (level == "2") update(caches.l2, bytes);
    if (level == "3") update(caches.l3, bytes);
  }
}

}  // namespace

std::string host_cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    if (line.starts_with("model name")) return line.substr(colon + 2);
    if (line.starts_with("CPU part")) return "AArch64 part " + line.substr(colon + 2);
  }
  return "unknown CPU";
}

Caches host_caches() {
  static const Caches caches = detect_caches();  // Each question traps in a virtual machine.
  return caches;
}

std::vector<int> host_cores() {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) != 0) return {0};
  std::vector<int> cores;
  std::vector<int> siblings;
  std::set<std::string> physical;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (!CPU_ISSET(core, &mask)) continue;
    const bool first =
        physical.insert(core_attribute(core, "topology/thread_siblings_list")).second;
    (first ? cores : siblings).push_back(core);
  }
  std::ranges::copy(siblings, std::back_inserter(cores));
  return cores;
}

bool host_runs(const Isa& isa) {
  if ((isa.extensions & ~host_extensions()) != 0) return false;
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return isa.name == "sse2" || (isa.name == "avx2" && avx2) || (isa.name == "avx512" && avx512);
#else
  return isa.name == "neon";
#endif
}

}  // namespace strop
