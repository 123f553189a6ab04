// NVIDIA's compiler library, which is opened when first needed and needs no
// driver.
#pragma once

#include <string>
#include <utility>

#include "core/compile/gpu_code.h"

namespace strop {

/// Throws InputError, with where it looked and how to get it, unless NVRTC is
/// here.
void require_nvrtc();

/// Also unless it knows the architecture, and the driver, if there is one, can load its code.
void require_nvrtc_to_run(int architecture);

/// Major and minor. Throws as `require_nvrtc` does.
std::pair<int, int> nvrtc_version();

struct CudaBinary {
  std::string cubin;
  std::string ptx;
  std::string log;
};

/// Throws InputError if this NVRTC does not know the architecture.
CudaBinary compile_cuda(const std::string& source, int architecture);

/// Fills in the registers, spills and stack that `log` gives for the launch's
/// symbol.
void read_resources(const std::string& log, LaunchResources& launch);

}  // namespace strop
