#include "search/tuner/compiler_version.h"

#include "core/codegen/llvm/version.h"
#include "core/compile/gpus.h"
#include "core/compile/nvrtc.h"
#include "core/compile/version.h"
#include "core/support/error.h"

namespace strop {
namespace {

std::string gpu_version(const DeviceInfo& device) {
  std::string version = fmt::format("{}, {}", strop_version(), device.driver);
  if (device.gpu.api != GpuApi::Cuda) return version;
  const auto [major, minor] = nvrtc_version();
  return fmt::format("{}, NVRTC {}.{}", version, major, minor);
}

std::string known_version(const DeviceRecord& device) {
  try {
    const Target target = parse_target(device.target, 1);
    if (!target.gpu) return compiler_version(target);
    for (const DeviceInfo& here : survey_gpus(target.gpu->api).devices) {
      if (here.name == device.name) return gpu_version(here);
    }
    return strop_version();
  } catch (const InputError&) {
    return strop_version();
  }
}

}  // namespace

std::string compiler_version(const Target& target) {
  if (target.gpu) return gpu_version(find_gpu(target.gpu->api, target.gpu->ordinal));
  return fmt::format("{}, LLVM {}", strop_version(), llvm_version());
}

StaleTest::StaleTest(const DeviceRecord& device) : version_(known_version(device)) {}

bool StaleTest::operator()(const TrialRecord& trial) const {
  return trial.compiler != version_ && !trial.compiler.starts_with(version_ + ", ");
}

}  // namespace strop
