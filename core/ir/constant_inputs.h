// Inputs that keep their values from call to call, as a model's weights do. That is a condition of
// a workload, like its sizes, and no part of what a program computes.
#pragma once

#include <set>
#include <string>

#include "core/ir/program.h"

namespace strop {

/// Marks those inputs as constant, and no others. Throws InputError, with the choices, for a name
/// that is not that of a tensor which the program only reads.
Program with_constant_inputs(Program program, const std::set<std::string>& names);

std::set<std::string> constant_inputs(const Program& program);
bool is_constant_input(const Program& program, TensorId tensor);

/// Whether the size symbol is in the shape of a constant input.
bool shapes_constant_input(const Program& program, Var size);

}  // namespace strop
