// Devices and kernels for the tests of the GPU space, and what they read off lowered code.
#pragma once

#include <string>
#include <vector>

#include "core/frontend/ops.h"
#include "core/lower/lower.h"

namespace strop {

inline Target gpu(const std::string& name) { return parse_target(name, 1); }

inline Target opencl_processor() {
  Target target = gpu("opencl");
  target.gpu->most_threads = 4096;
  target.gpu->most_block = {4096, 4096, 4096};
  target.gpu->shared_bytes = 1 << 20;
  target.gpu->multiprocessors = 2;
  target.gpu->is_processor = true;
  return target;
}

inline std::vector<Target> all_gpus() {
  return {gpu("cuda:sm_90"), gpu("cuda:sm_75"), gpu("opencl"), opencl_processor()};
}

/// Sizes of a model's layer, or odd ones near them.
inline Program with_typical_sizes(const Program& program, bool odd = false) {
  const bool is_image = program.sizes.size() > 3 && program.tensors[0].shape.size() == 4;
  Sizes sizes;
  for (const Var size : program.sizes) {
    const std::string& name = program.name_of(size);
    sizes[name] = name == "KH" || name == "KW" ? 3
                  : name == "G"                ? 12
                  : is_image                   ? (odd ? 29 : 56)
                  : program.sizes.size() == 1  ? (odd ? 1'000'003 : 1 << 20)
                                               : (odd ? 509 : 1024);
  }
  return specialize(program, sizes);
}

/// Those that run when no axis is empty.
inline std::vector<Launch> launches(const Function& function) {
  const auto* branch = as<If>(function.body);
  std::vector<Launch> found;
  visit(branch != nullptr ? branch->then : function.body, [&](const Stmt& stmt) {
    if (const auto* launch = as<Launch>(stmt)) found.push_back(*launch);
  });
  return found;
}

inline int64_t threads_in(const Launch& launch) {
  return launch.block[0] * launch.block[1] * launch.block[2];
}

}  // namespace strop
