#pragma once

#include <string>
#include <vector>

#include "core/ir/function.h"
#include "core/ir/program.h"

namespace strop {

// Text for people. `serialize.h` has the form that is read back.
std::string to_string(const Index& index, const std::vector<std::string>& var_names);
std::string to_string(const Expr& expr, const Program& program);
std::string to_string(const Program& program);
std::string to_string(const Function& function);

}  // namespace strop
