#include "search/model/estimate.h"

#include <algorithm>
#include <cmath>

#include "core/support/integers.h"

namespace strop {
namespace {

/// By Resource.
constexpr std::array<std::string_view, kResources> kNames{
    "arithmetic", "loads and stores", "instruction issue", "latency",         "spills",      "L2",
    "L3",         "memory",           "shared memory",     "synchronization", "idle threads"};

/// Things that proceed side by side take as long as the slowest, and a little more.
double overlapped(std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += time * time * time;
  return std::cbrt(sum);
}

/// A core with two multiply-add units, two load ports and one for stores. Times are in cycles.
namespace core {

constexpr double kHertz = 3e9;
constexpr double kIssueWidth = 4;
constexpr double kOperationLatency = 4;
constexpr double kLoopStart = 4;
constexpr double kFork = 1000;
constexpr double kCall = 20;

// For L2, L3 and memory.
constexpr std::array<double, kCacheLevels> kBytesPerCycle{48, 32, 6};
constexpr std::array<double, kCacheLevels> kStreamStart{1, 6, 30};

double loop_cycles(const LoopWork& loop, const Isa& isa, TimeEstimate& cycles) {
  const double arithmetic = loop.operations() / (isa.fma ? 2 : 1);
  const double masking = isa.masking == Masking::Full ? 0.5 : 2;
  const double accesses =
      std::max((loop.loads + loop.prefetches + loop.scattered) / 2, loop.stores) +
      (masking * loop.masked);
  const double issue = (loop.instructions() + (2 * loop.iterations / loop.unroll)) / kIssueWidth;
  const double latency = kOperationLatency * loop.chain;
  const double starts = kLoopStart * loop.runs;
  const double spills = std::max(0.0, loop.registers - isa.vector_registers) * loop.iterations;

  cycles[Resource::Arithmetic] += arithmetic;
  cycles[Resource::Accesses] += accesses;
  cycles[Resource::Issue] += issue + starts;
  cycles[Resource::Latency] += latency;
  cycles[Resource::Spills] += spills;
  const double total =
      overlapped({arithmetic, accesses, issue, latency}) + starts + spills + loop.prefetches;
  cycles[Resource::IdleThreads] += total * (1 - loop.busy);
  return total;
}

double transfer_cycles(const Traffic& traffic, size_t level) {
  const double unannounced = 1 - (0.25 * traffic.prefetched_bytes / std::max(traffic.bytes, 1.0));
  return ((traffic.bytes + (traffic.written_bytes / 2)) / kBytesPerCycle[level]) +
         (kStreamStart[level] * traffic.streams * unannounced);
}

TimeEstimate estimate(const Analysis& analysis, const Isa& isa) {
  TimeEstimate cycles;
  double computing = 0;
  for (const LoopWork& loop : analysis.loops) computing += loop_cycles(loop, isa, cycles);
  const double near = cycles[Resource::L2] = transfer_cycles(analysis.traffic[0], 0);
  const double far = (cycles[Resource::L3] = transfer_cycles(analysis.traffic[1], 1)) +
                     (cycles[Resource::Memory] = transfer_cycles(analysis.traffic[2], 2));
  cycles[Resource::Synchronization] = kFork * analysis.forks;

  // Misses come in bursts, which the core cannot wholly hide.
  cycles.seconds = overlapped({computing, near, far / 2}) + (near / 4) + (far / 2) +
                   cycles[Resource::Synchronization] + kCall;
  cycles.seconds /= kHertz;
  for (double& demand : cycles.demands) demand /= kHertz;
  return cycles;
}

}  // namespace core

/// Rates are for one multiprocessor, in a second.
namespace multiprocessor {

constexpr double kOperations = 2e11;
constexpr double kWords = 5e10;
constexpr double kCacheBytes = 4e10;
constexpr double kMemoryBytes = 2e10;
constexpr double kBarrierSeconds = 2e-8;
constexpr double kLaunchSeconds = 2e-6;
constexpr double kMostRegisters = 255;
constexpr double kBookkeepingRegisters = 24;
constexpr double kThreadsToHideLatency = 256;

/// The share of the device that a launch keeps at work. Its last wave of blocks may be short, and
/// few resident threads cannot hide each other's waits.
double utilization(const LaunchShape& launch, double registers, const Gpu& gpu) {
  const int64_t blocks = std::max<int64_t>(launch.blocks, 1);
  const int64_t each = ceil_div(blocks, gpu.multiprocessors);
  const auto threads = static_cast<double>(launch.threads);
  const double fitting = std::min(
      {static_cast<double>(each), static_cast<double>(gpu.resident_threads) / threads,
       static_cast<double>(gpu.registers) / (threads * (registers + kBookkeepingRegisters)),
       static_cast<double>(gpu.shared_bytes) / static_cast<double>(launch.shared_bytes + 1)});
  const double resident = threads * std::max(1.0, std::floor(fitting));
  const double hiding =
      gpu.is_processor ? 1 : resident / overlapped({resident, kThreadsToHideLatency});
  return hiding * static_cast<double>(blocks) / static_cast<double>(each * gpu.multiprocessors);
}

TimeEstimate estimate(const Analysis& analysis, const Gpu& gpu) {
  const double count = gpu.multiprocessors;
  TimeEstimate time;
  double slowdown = 0;  // Weighted by instructions.
  for (const LoopWork& loop : analysis.loops) {
    const double excess =
        std::max(0.0, 1 - (kMostRegisters / (loop.registers + kBookkeepingRegisters)));
    time[Resource::Arithmetic] += loop.operations() / (kOperations * count);
    time[Resource::Issue] +=
        (loop.instructions() + (2 * loop.iterations / loop.unroll)) / (kOperations * count);
    time[Resource::Accesses] += (loop.loads + loop.stores + loop.scattered) / (kWords * count);
    time[Resource::SharedMemory] += loop.shared_words / (kWords * count);
    time[Resource::Spills] += 2 * excess * loop.operations() / (kWords * count);
    time[Resource::Synchronization] += loop.barriers * kBarrierSeconds / count;
    if (loop.launch < 0) continue;
    slowdown +=
        loop.instructions() / utilization(analysis.launches[loop.launch], loop.registers, gpu);
  }
  double instructions = 1;
  for (const LoopWork& loop : analysis.loops) instructions += loop.instructions();
  time[Resource::L2] = analysis.traffic[0].bytes / (kCacheBytes * count);
  time[Resource::Memory] = analysis.traffic[2].bytes / (kMemoryBytes * count);

  const double full =
      overlapped({time[Resource::Issue], time[Resource::Accesses], time[Resource::SharedMemory],
                  time[Resource::L2], time[Resource::Memory]}) +
      time[Resource::Spills] + time[Resource::Synchronization];
  const double launching =
      kLaunchSeconds * static_cast<double>(std::max<size_t>(analysis.launches.size(), 1));
  time[Resource::IdleThreads] = full * std::max(0.0, (slowdown / instructions) - 1);
  time[Resource::Synchronization] += launching;
  time.seconds = full + time[Resource::IdleThreads] + launching;
  return time;
}

}  // namespace multiprocessor
}  // namespace

std::string_view to_string(Resource resource) { return kNames.at(static_cast<size_t>(resource)); }

TimeEstimate estimate_time(const Analysis& analysis, const Target& target) {
  return target.gpu ? multiprocessor::estimate(analysis, *target.gpu)
                    : core::estimate(analysis, target.isa);
}

}  // namespace strop
