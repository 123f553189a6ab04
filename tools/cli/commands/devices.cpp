#include <fmt/core.h>

#include <map>

#include "core/compile/gpus.h"
#include "core/target/extensions.h"
#include "core/target/host.h"
#include "measure/limits.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/workload.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

/// The CPU target that `--target` names, or without it all that this machine runs, widest first.
std::vector<Target> listed_targets(const CommonOptions& common) {
  const Target chosen = choose_runnable_target(common);
  if (chosen.gpu) return {};
  if (common.target) return {chosen};
  std::vector<Target> targets;
  for (const Isa& isa : all_isas()) {
    if (host_runs(isa))
      targets.push_back({with_host_extensions(isa), chosen.caches, chosen.threads});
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

/// By the name of the API: the GPU that `--target` names, or without it all that there is.
using Surveys = std::map<std::string, GpuSurvey>;

Surveys listed_gpus(const CommonOptions& common) {
  Surveys surveys;
  const std::optional<Gpu> chosen = choose_runnable_target(common).gpu;
  for (const auto& [name, api] : {std::pair("cuda", GpuApi::Cuda), {"opencl", GpuApi::OpenCl}}) {
    if (common.target && (!chosen || chosen->api != api)) continue;
    GpuSurvey& survey = surveys[name] = survey_gpus(api);
    if (chosen) survey.devices = {find_gpu(api, chosen->ordinal)};
  }
  return surveys;
}

std::string gpu_target(const std::string& api, const DeviceInfo& device) {
  return fmt::format("{}:{}", api, device.gpu.ordinal);
}

Json gpu_json(const std::string& api, const DeviceInfo& device) {
  const Gpu& gpu = device.gpu;
  return Json::object({{"name", device.name},
                       {"target", gpu_target(api, device)},
                       {"architecture", gpu.api == GpuApi::Cuda ? Json(gpu.architecture) : Json()},
                       {"driver", device.driver},
                       {"multiprocessors", gpu.multiprocessors},
                       {"memory_bytes", device.memory_bytes},
                       {"cache_bytes", device.cache_bytes},
                       {"block_threads", gpu.most_threads},
                       {"shared_bytes", gpu.shared_bytes}});
}

void print_gpu(const std::string& api, const DeviceInfo& device) {
  const Gpu& gpu = device.gpu;
  fmt::print("{}: {}{}\n  {}\n", gpu_target(api, device), device.name,
             gpu.api == GpuApi::Cuda ? fmt::format(", sm_{}", gpu.architecture) : "",
             device.driver);
  fmt::print("  {}, {} of memory, {} of cache; a block has up to {} threads and {} shared\n",
             format_count(gpu.multiprocessors, "multiprocessor"), format_bytes(device.memory_bytes),
             format_bytes(device.cache_bytes), gpu.most_threads, format_bytes(gpu.shared_bytes));
}

void print_text(const std::vector<Target>& targets, const Surveys& surveys) {
  if (!targets.empty()) print_table(targets);
  for (const auto& [api, survey] : surveys) {
    if (!targets.empty()) fmt::print("\n");
    for (const DeviceInfo& device : survey.devices) print_gpu(api, device);
    for (const std::string& part : survey.missing) fmt::print("{}: {}\n", api, part);
  }
}

/// What is missing goes to standard error, as it is no device.
void print_array(const std::vector<Target>& targets, const Surveys& surveys) {
  std::vector<Json> devices;
  devices.reserve(targets.size());
  for (const Target& target : targets) {
    devices.push_back(device_json(target, measure_limits(target)));
  }
  for (const auto& [api, survey] : surveys) {
    for (const DeviceInfo& device : survey.devices) devices.push_back(gpu_json(api, device));
    for (const std::string& part : survey.missing) print_note(fmt::format("{}: {}", api, part));
  }
  print_json(devices);
}

}  // namespace

int devices_command(const CommonOptions& common) {
  (common.json ? print_array : print_text)(listed_targets(common), listed_gpus(common));
  return kExitDone;
}

}  // namespace strop::cli
