// Finds the GPUs of this machine. Drivers are loaded when first asked for, and
// do not survive a fork.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/target/target.h"

namespace strop {

struct DeviceInfo {
  Gpu gpu;  ///< With the device's own limits.
  std::string name;
  std::string driver;  ///< Its maker and version.
  int64_t memory_bytes = 0;
  int64_t cache_bytes = 0;  ///< Of the last level.
  int64_t alignment = 1;    ///< In bytes: where a slice of a buffer may start.
};

struct GpuSurvey {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> missing;  ///< Each part that is absent, and how to get it.
};

/// What one API has here. It does not throw for a missing driver, device or
/// compiler.
GpuSurvey survey_gpus(GpuApi api);

/// Throws InputError, with what is missing, if there is no such device.
DeviceInfo find_gpu(GpuApi api, int ordinal);

/// As `parse_target`, for code that is to run here: a GPU has the limits of the
/// real device. Throws InputError if there is none, or if it cannot run the
/// `sm_` that `name` asks for.
Target resolve_target(std::string_view name, int threads);

}  // namespace strop
