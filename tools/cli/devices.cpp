#include <fmt/core.h>

#include "core/target/host.h"
#include "measure/limits.h"
#include "tools/cli/commands.h"
#include "tools/cli/output.h"
#include "tools/cli/workload.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

/// The one that `--target` names, or else all that this machine runs, widest first.
std::vector<Target> listed_targets(const CommonOptions& common) {
  const Target chosen = choose_runnable_target(common);
  if (common.target) return {chosen};
  std::vector<Target> targets;
  for (const Isa& isa : all_isas()) {
    if (host_runs(isa)) targets.push_back({isa, chosen.caches, chosen.threads});
  }
  return targets;
}

Json device_json(const Target& target, const Limits& limits) {
  std::vector<Json> bandwidths;
  bandwidths.reserve(limits.bandwidths.size());
  for (const Bandwidth& bandwidth : limits.bandwidths) {
    bandwidths.push_back(Json::object(
        {{"footprint", bandwidth.footprint}, {"bytes_per_second", bandwidth.bytes_per_second}}));
  }
  const Caches& caches = target.caches;
  return Json::object(
      {{"name", host_cpu_name()},
       {"target", target.name()},
       {"threads", target.threads},
       {"vector_bytes", target.isa.vector_bytes},
       {"caches",
        Json::object(
            {{"line", caches.line}, {"l1", caches.l1}, {"l2", caches.l2}, {"l3", caches.l3}})},
       {"operations_per_second", limits.operations_per_second},
       {"bandwidths", bandwidths}});
}

void print_table(const std::vector<Target>& targets) {
  constexpr auto kRight = Table::Align::Right;
  Table table({{"TARGET"},
               {"VECTORS", kRight},
               {"THREADS", kRight},
               {"FLOAT32 PEAK", kRight},
               {"FROM CACHE", kRight},
               {"FROM MEMORY", kRight}});
  for (const Target& target : targets) {
    const Limits limits = measure_limits(target);
    table.add_row({target.name(), fmt::format("{} bits", 8 * target.isa.vector_bytes),
                   std::to_string(target.threads), format_flops(limits.operations_per_second),
                   format_bandwidth(limits.bandwidths.at(0).bytes_per_second),
                   format_bandwidth(limits.bandwidths.back().bytes_per_second)});
  }
  const Caches caches = host_caches();
  fmt::print("{}\nL1 {} and L2 {} a core, L3 {}\n\n{}", host_cpu_name(), format_bytes(caches.l1),
             format_bytes(caches.l2), format_bytes(caches.l3), table.to_string());
}

}  // namespace

int devices_command(const CommonOptions& common) {
  const std::vector<Target> targets = listed_targets(common);
  if (common.json) {
    std::vector<Json> devices;
    devices.reserve(targets.size());
    for (const Target& target : targets)
      devices.push_back(device_json(target, measure_limits(target)));
    print_json(devices);
  } else {
    print_table(targets);
  }
  return kExitDone;
}

}  // namespace strop::cli
