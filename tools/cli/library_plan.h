// What goes into an exported library.
#pragma once

#include <vector>

#include "core/compile/library.h"
#include "core/target/target.h"
#include "db/database.h"
#include "tools/cli/commands.h"

namespace strop::cli {

struct LibraryPlan {
  Target target;                       ///< That of the CPU's functions, or else of the first GPU's.
  std::vector<LibraryKernel> kernels;  ///< The CPU's, CUDA's and OpenCL's, each by name.
};

/// Takes the winners of the workloads that the common flags select. A library has one CPU target:
/// this machine's own if any of them has it, or else that of the newest. For each GPU API it has
/// the newest's device, and it has one program of each name: the newest. All that is left out is
/// named in a note. Throws InputError if nothing is left.
LibraryPlan plan_library(const Database& database, const CommonOptions& common);

}  // namespace strop::cli
