#include "search/tuner/device.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "core/compile/gpus.h"
#include "core/support/error.h"
#include "core/target/host.h"
#include "db/time_stamp.h"
#include "measure/cache_state.h"

namespace strop {
namespace {

/// Seldom enough to cost a long search nothing.
constexpr double kSecondsBetweenMeasurements = 600;

std::string stamp_name(int threads) { return fmt::format("threads={} measured at", threads); }

std::string peak_name(int threads) { return fmt::format("threads={} operations/s", threads); }

/// The footprint follows it.
std::string bandwidth_prefix(int threads) {
  return fmt::format("threads={} bytes/s footprint=", threads);
}

/// What a schedule can rely on and a target's name does not settle, under its name in a record.
std::map<std::string, int64_t*> block_limits(Gpu& gpu) {
  return {{"block threads", &gpu.most_threads},
          {"block x", &gpu.most_block.at(0)},
          {"block y", &gpu.most_block.at(1)},
          {"block z", &gpu.most_block.at(2)},
          {"block shared bytes", &gpu.shared_bytes}};
}

DeviceRecord gpu_device(const Target& target) {
  DeviceInfo info = find_gpu(target.gpu->api, target.gpu->ordinal);
  DeviceRecord device{.name = info.name,
                      .target = target.name(),
                      .caches = {{"l2", info.cache_bytes}},
                      .driver = info.driver};
  for (const auto& [name, limit] : block_limits(info.gpu)) {
    device.limits[name] = static_cast<double>(*limit);
  }
  return device;
}

bool has_recent_limits(const DeviceRecord& device, int threads) {
  const auto stamp = device.limits.find(stamp_name(threads));
  return stamp != device.limits.end() &&
         std::abs(time_stamp() - stamp->second) < kSecondsBetweenMeasurements;
}

}  // namespace

DeviceRecord host_device(const Target& target) {
  if (target.gpu) return gpu_device(target);
  const Caches& caches = target.caches;
  return {
      .name = host_cpu_name(),
      .target = target.name(),
      .caches = {{"line", caches.line}, {"l1", caches.l1}, {"l2", caches.l2}, {"l3", caches.l3}}};
}

std::optional<DeviceRecord> find_host_device(const Database& database, const Target& target) {
  std::string name;
  try {
    name = host_device(target).name;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return database.find_device(name, target.name());
}

void recall_block_limits(const DeviceRecord& device, Gpu& gpu) {
  for (const auto& [name, limit] : block_limits(gpu)) {
    const auto stored = device.limits.find(name);
    if (stored != device.limits.end() && stored->second >= 1 && stored->second <= INT32_MAX) {
      *limit = static_cast<int64_t>(stored->second);
    }
  }
}

void store_limits(DeviceRecord& device, int threads, const Limits& limits) {
  // Load only ever lowers a measurement.
  const auto keep_higher = [&](const std::string& name, double rate) {
    device.limits[name] = std::max(device.limits[name], rate);
  };
  device.limits[stamp_name(threads)] = time_stamp();
  keep_higher(peak_name(threads), limits.operations_per_second);
  for (const auto& [footprint, bytes_per_second] : limits.bandwidths) {
    keep_higher(bandwidth_prefix(threads) + std::to_string(footprint), bytes_per_second);
  }
}

std::optional<Limits> stored_limits(const DeviceRecord& device, int threads) {
  const auto peak = device.limits.find(peak_name(threads));
  if (peak == device.limits.end()) return std::nullopt;

  Limits limits{.operations_per_second = peak->second, .isa = parse_target(device.target, 1).isa};
  const std::string prefix = bandwidth_prefix(threads);
  for (const auto& [name, value] : device.limits) {
    if (!name.starts_with(prefix)) continue;
    Bandwidth bandwidth{.bytes_per_second = value};
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), bandwidth.footprint);
    if (bandwidth.footprint > 0) limits.bandwidths.push_back(bandwidth);
  }
  std::ranges::sort(limits.bandwidths, {}, &Bandwidth::footprint);
  return limits;
}

std::optional<Limits> stored_limits(const DeviceRecord& device, const WorkloadRecord& workload) {
  std::optional<Limits> limits = stored_limits(device, workload.threads);
  if (limits && !limits->bandwidths.empty() && workload.cache == to_string(CacheState::Cold)) {
    limits->bandwidths = {limits->bandwidths.back()};
  }
  return limits;
}

Limits host_limits(Database& database, const Target& target,
                   const std::function<Limits()>& measure) {
  if (const std::optional<DeviceRecord> known = find_host_device(database, target);
      known && has_recent_limits(*known, target.threads)) {
    if (std::optional<Limits> limits = stored_limits(*known, target.threads)) return *limits;
  }
  const Limits measured = measure ? measure() : measure_limits(target);
  DeviceRecord device = host_device(target);
  database.transact([&] {
    if (const auto known = find_host_device(database, target)) device.limits = known->limits;
    store_limits(device, target.threads, measured);
    database.add_device(device);
  });
  return stored_limits(device, target.threads).value();
}

}  // namespace strop
