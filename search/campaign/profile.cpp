#include "search/campaign/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <limits>

#include "core/compile/gpus.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/support/text.h"
#include "measure/checker.h"
#include "search/tuner/device.h"

namespace strop {
namespace {

/// Round figures, of a core and of a GPU. Only their proportions matter.
struct Pace {
  double operations_per_second = 0;
  double bytes_per_second = 0;
  double seconds_to_call = 0;
};

constexpr Pace kCorePace{5e10, 2e10, 1e-7};
constexpr Pace kGpuPace{1e13, 5e11, 5e-6};

template <typename Fact>
Fact unless_broken(Fact (*find)(const WeightedRequest&), const WeightedRequest& workload,
                   Fact fallback) {
  try {
    return find(workload);
  } catch (const std::exception&) {
    return fallback;
  }
}

double estimated_seconds(const WeightedRequest& workload) {
  const TuneRequest& request = workload.request;
  const std::optional<Gpu>& gpu = request.target.gpu;
  const Pace& pace = gpu && !gpu->is_processor ? kGpuPace : kCorePace;
  const Work work = count_work(specialize(request.program, request.sizes));
  const double seconds =
      std::max(work.operations / pace.operations_per_second, work.bytes / pace.bytes_per_second);
  return pace.seconds_to_call + (seconds / (gpu ? 1 : request.target.threads));
}

/// Times are compared among all the devices that share a record, and so a name.
std::vector<GpuId> gpus_like(const Gpu& gpu) {
  const DeviceInfo chosen = find_gpu(gpu.api, gpu.ordinal);
  std::vector<GpuId> alike;
  for (const DeviceInfo& device : survey_gpus(gpu.api).devices) {
    if (device.name == chosen.name && device.memory_bytes == chosen.memory_bytes &&
        device.gpu.multiprocessors == chosen.gpu.multiprocessors) {
      alike.push_back({gpu.api, device.gpu.ordinal});
    }
  }
  return alike;
}

Demand demand_of(const WeightedRequest& workload) {
  const TuneRequest& request = workload.request;
  Demand demand{.cores = request.target.threads,
                .memory_bytes = memory_to_check(specialize(request.program, request.sizes))};
  if (const std::optional<Gpu>& gpu = request.target.gpu) {
    demand.cores = gpu->is_processor ? std::numeric_limits<int>::max() : 1;
    demand.gpus = workload.any_gpu ? gpus_like(*gpu) : std::vector{GpuId{gpu->api, gpu->ordinal}};
  }
  return demand;
}

std::string identity_of(const WeightedRequest& workload) {
  const TuneRequest& request = workload.request;
  std::vector<std::string> parts{
      serialize(request.program), host_device(request.target).name,
      fmt::format("{} {} {} {} {} {} {}", request.target.name(), request.target.threads,
                  to_string(request.cache), workload.weight, request.budget.trials.value_or(-1),
                  request.seed, to_string(request.strategy))};
  for (const auto& [name, size] : request.sizes) parts.push_back(fmt::format("{}={}", name, size));
  for (const std::string& name : constant_inputs(request.program)) parts.push_back(name);
  return digest(join(parts));
}

}  // namespace

std::vector<Prospect> first_prospects(const Campaign& campaign) {
  std::vector<Prospect> prospects;
  for (const WeightedRequest& workload : campaign.workloads) {
    prospects.emplace_back(workload.weight,
                           unless_broken(estimated_seconds, workload, kCorePace.seconds_to_call));
  }
  return prospects;
}

std::vector<Demand> demands_of(const Campaign& campaign) {
  std::vector<Demand> demands;
  for (const WeightedRequest& workload : campaign.workloads) {
    demands.push_back(unless_broken(demand_of, workload, {}));
  }
  return demands;
}

std::string campaign_digest(const Campaign& campaign) {
  std::string text =
      fmt::format("{} {}", campaign.seconds.value_or(-1), campaign.deadline.value_or(-1));
  for (const WeightedRequest& workload : campaign.workloads) {
    text += ' ' + unless_broken(identity_of, workload, {});
  }
  return digest(text);
}

TuneRequest timeless_request(const Campaign& campaign, size_t workload) {
  TuneRequest request = campaign.workloads[workload].request;
  request.budget.seconds.reset();
  return request;
}

}  // namespace strop
