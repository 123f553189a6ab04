#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// A schedule that won for one shape and, on a processor, thread count.
struct TunedVariant {
  Sizes sizes;
  int threads = 1;
  Steps steps;
  double seconds = 0;
  std::string device;
};

/// A schedule for some of the sizes, which serves any value of the others.
struct OpenVariant {
  Sizes sizes;
  Steps steps;
};

/// One C function of a library: `LIB_kernel`, `LIB_kernel_cuda` or `LIB_kernel_opencl`. If the
/// program has constant inputs it is `LIB_kernel_packed`, with functions that pack and free them.
struct LibraryKernel {
  Program program;  ///< With symbolic sizes.
  std::vector<TunedVariant> variants;
  Steps fallback;          ///< Legal for symbolic sizes. It serves those that no variant has.
  std::optional<Gpu> gpu;  ///< What the function runs on, if not on the library's target.
  std::vector<OpenVariant> open_variants;  ///< They go before the fallback.
};

/// Writes the header, the shared and the static library, CMake and pkg-config files and the
/// manifest under `directory`. `name` prefixes every symbol.
void export_library(std::vector<LibraryKernel> kernels, const Target& target,
                    const std::string& directory, const std::string& name);

}  // namespace strop
