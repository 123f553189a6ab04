#include "core/compile/gpus.h"

#include <algorithm>

#include "core/compile/driver.h"
#include "core/compile/nvrtc.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace strop {
namespace {

std::string target_of(GpuApi api, int ordinal) {
  return fmt::format("{}:{}", api == GpuApi::Cuda ? "cuda" : "opencl", ordinal);
}

/// For an error: what there is in place of the device that was asked for.
std::string choices(const GpuSurvey& survey) {
  std::vector<std::string> found;
  for (const DeviceInfo& device : survey.devices) {
    const Gpu& gpu = device.gpu;
    found.push_back(fmt::format(
        "`{}` is {}{}", target_of(gpu.api, gpu.ordinal), device.name,
        gpu.api == GpuApi::Cuda ? fmt::format(" (sm_{})", gpu.architecture) : std::string()));
  }
  found.insert(found.end(), survey.missing.begin(), survey.missing.end());
  return join(found, "; ");
}

/// The oldest device that runs the code of `wanted`, with no more than that
/// architecture offers.
Gpu gpu_for_architecture(const Gpu& wanted) {
  const GpuSurvey survey = cuda_platform().survey();
  const Gpu* found = nullptr;
  for (const DeviceInfo& device : survey.devices) {
    if (device.gpu.architecture < wanted.architecture) continue;
    if (found == nullptr || device.gpu.architecture < found->architecture) found = &device.gpu;
  }
  if (found == nullptr) {
    throw InputError("no device here runs `cuda:sm_{}`: {}", wanted.architecture, choices(survey));
  }
  Gpu gpu = *found;
  if (gpu.architecture == wanted.architecture) return gpu;
  gpu.architecture = wanted.architecture;
  gpu.shared_bytes = std::min(gpu.shared_bytes, wanted.shared_bytes);
  gpu.async_copies = wanted.async_copies;
  gpu.tensor_cores = wanted.tensor_cores;
  return gpu;
}

}  // namespace

GpuSurvey survey_gpus(GpuApi api) {
  GpuSurvey survey;
  try {
    survey = platform_of(api).survey();
  } catch (const Error& error) {
    survey.missing.emplace_back(error.what());
  }
  try {
    if (api == GpuApi::Cuda) {
      require_nvrtc();
      for (const DeviceInfo& device : survey.devices) require_nvrtc_to_run(device.gpu.architecture);
    }
  } catch (const Error& error) {
    survey.missing.emplace_back(error.what());
  }
  return survey;
}

DeviceInfo find_gpu(GpuApi api, int ordinal) {
  const GpuSurvey survey = platform_of(api).survey();
  for (const DeviceInfo& device : survey.devices) {
    if (device.gpu.ordinal == ordinal) return device;
  }
  throw InputError("there is no device `{}`: {}", target_of(api, ordinal), choices(survey));
}

Target resolve_target(std::string_view name, int threads) {
  Target target = parse_target(name, threads);
  if (!target.gpu) return target;
  const bool names_architecture = name.starts_with("cuda:sm_");
  target.gpu = names_architecture ? gpu_for_architecture(*target.gpu)
                                  : find_gpu(target.gpu->api, target.gpu->ordinal).gpu;
  return target;
}

}  // namespace strop
