// Compiling for a GPU. None of it needs a device or a driver, and CUDA needs
// NVRTC.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ir/function.h"
#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// What one launch takes of a multiprocessor. OpenCL tells nothing of registers
/// or spills.
struct LaunchResources {
  std::string symbol;
  int64_t threads = 1;       ///< In a block.
  int64_t shared_bytes = 0;  ///< For a block.
  int registers = 0;         ///< For a thread.
  int64_t spill_bytes = 0;   ///< That a thread stores for want of registers.
  int64_t stack_bytes = 0;   ///< A thread's spills, and its arrays that are not in registers.
};

struct GpuCode {
  std::string object;  ///< What `compile_object` gives: the code, and how to launch it.
  std::string ptx;     ///< Empty for OpenCL.
  std::vector<LaunchResources> launches;
};

/// CUDA C or OpenCL C. It does not need NVRTC.
std::string gpu_source(const Program& program, const Steps& steps, const Target& target);

/// Throws InputError for an illegal schedule, and if NVRTC is missing.
GpuCode compile_for_gpu(const Program& program, const Steps& steps, const Target& target);

/// The same for loops that are already lowered.
GpuCode compile_for_gpu(const Function& function, const Gpu& gpu);

}  // namespace strop
