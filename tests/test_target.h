// For the suites of the C++ API, which `strop_test_on_gpu` runs again on each kind of GPU.
#pragma once

#include <strop/strop.h>

#include <cstdlib>
#include <functional>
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

/// The default schedule or, if there is a STROP_TEST_SEED, a random one.
inline Schedule test_schedule(const Function& function, const Target& target = test_target()) {
  const char* seed = std::getenv("STROP_TEST_SEED");
  if (seed == nullptr) return Schedule::default_for(function, target);
  return Schedule::random(function, std::hash<std::string>()(seed + to_string(function)), target);
}

}  // namespace strop::dsl
