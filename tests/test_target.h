// For the suites of the C++ API, which `strop_test_on_gpus` runs again on each kind of GPU.
#pragma once

#include <strop/strop.h>

#include <cstdlib>
#include <string>

#include "tests/emulator/devices.h"

namespace strop::dsl {

/// `cuda` is emulated, and `opencl` is PoCL.
inline Target stand_in_target(const std::string& name) {
  if (name.starts_with("cuda")) use_emulated_cuda();
  if (name.starts_with("opencl")) use_pocl();
  return Target(name);
}

/// The one that STROP_TEST_TARGET names, or else the CPU.
inline const Target& test_target() {
  const char* name = std::getenv("STROP_TEST_TARGET");
  static const Target kTarget = stand_in_target(name != nullptr ? name : "cpu");
  return kTarget;
}

}  // namespace strop::dsl
