// The data that `--in` gives a kernel.
#pragma once

#include <map>
#include <string>

#include "core/ir/array.h"
#include "core/ir/program.h"
#include "tools/cli/input/values.h"

namespace strop::cli {

/// By the name of the parameter.
using Tensors = std::map<std::string, Array>;

/// Reads each value as a `.npy` file or, for a parameter with no dimensions, as a number.
/// Throws InputError, naming the argument, for an unknown name or a wrong type or rank.
Tensors load_inputs(const Program& program, const Assignments& arguments);

/// The sizes that the shapes of the inputs set. Throws InputError if two disagree.
Sizes sizes_set_by(const Program& program, const Tensors& inputs);

/// Every size of the program: those `given`, and those that the shapes of the inputs set.
/// Throws InputError if one is missing, or, naming both sources, if two disagree.
Sizes bind_sizes(const Program& program, const Tensors& inputs, const Sizes& given);

}  // namespace strop::cli
