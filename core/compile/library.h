#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// A schedule that won for one shape and thread count.
struct TunedVariant {
  Sizes sizes;
  int threads = 1;
  Steps steps;
  double seconds = 0;
  std::string device;
};

/// One C function of a library.
struct LibraryKernel {
  Program program;  ///< With symbolic sizes.
  std::vector<TunedVariant> variants;
  Steps fallback;  ///< Legal for symbolic sizes. It serves those that no variant has.
};

/// Writes the header, the shared and the static library, CMake and pkg-config files and the
/// manifest under `directory`. `name` prefixes every symbol.
void export_library(const std::vector<LibraryKernel>& kernels, const Target& target,
                    const std::string& directory, const std::string& name);

}  // namespace strop
