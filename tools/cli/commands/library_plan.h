// What goes into an exported library.
#pragma once

#include "core/export/library.h"
#include "db/database.h"
#include "tools/cli/common/options.h"

namespace strop::cli {

/// Takes the winners of the workloads that the common flags select. The kernels are the CPU's,
/// CUDA's and OpenCL's, each by name; the library has no name yet.
///
/// It serves every processor of one architecture, up to `--target` if that names an instruction
/// set. For each GPU API it has the newest's device, and it has one program of each name: the
/// newest. All that is left out is named in a note. Throws InputError if nothing is left.
Library plan_library(const Database& database, const CommonOptions& common);

}  // namespace strop::cli
