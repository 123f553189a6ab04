// From the common flags to the kernel, the shapes and the target that they name.
#pragma once

#include <vector>

#include "core/ir/program.h"
#include "core/support/source.h"
#include "core/target/target.h"
#include "tools/cli/common/options.h"
#include "tools/cli/input/tensors.h"

namespace strop::cli {

/// The text of KERNEL. An op's name wins over a file of that name, which `./name` reaches, and its
/// parameters are those of `--define`.
Source load_source(const CommonOptions& common);

/// The source's defs, or only the one that `--kernel` names.
std::vector<Program> load_programs(const Source& source, const CommonOptions& common);

/// Like load_programs, and throws InputError if that leaves a choice. It marks the inputs of
/// `--constant`.
Program load_program(const Source& source, const CommonOptions& common);

/// The program with the inputs of `--constant` marked, if the target has a use for that.
Program mark_constants(const Program& program, const CommonOptions& common);

/// A complete and valid shape for each distinct `--size`, or one from the inputs if there is none.
std::vector<Sizes> choose_shapes(const Program& program, const Tensors& inputs,
                                 const CommonOptions& common);

/// A GPU has the limits of the real device if it is here, and else typical ones.
Target choose_target(const CommonOptions& common);

/// Like choose_target, and throws InputError if this machine cannot run its code.
Target choose_runnable_target(const CommonOptions& common);

}  // namespace strop::cli
