#include "core/ir/constant_inputs.h"

#include <algorithm>

#include "core/support/error.h"
#include "core/support/text.h"

namespace strop {

Program with_constant_inputs(Program program, const std::set<std::string>& names) {
  std::vector<std::string> choices;
  for (Parameter& parameter : program.parameters) {
    if (parameter.written || parameter.scalar) continue;
    choices.push_back(parameter.name);
    parameter.constant = names.contains(parameter.name);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(choices, name) > 0) continue;
    throw InputError("`{}` cannot be constant: the tensors that `{}` only reads are {}", name,
                     program.name, quoted_list(choices));
  }
  return program;
}

std::set<std::string> constant_inputs(const Program& program) {
  std::set<std::string> names;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.constant) names.insert(parameter.name);
  }
  return names;
}

bool is_constant_input(const Program& program, TensorId tensor) {
  return std::ranges::any_of(program.parameters, [&](const Parameter& parameter) {
    return parameter.constant && parameter.read == tensor;
  });
}

bool shapes_constant_input(const Program& program, Var size) {
  return std::ranges::any_of(program.parameters, [&](const Parameter& parameter) {
    return parameter.constant &&
           std::ranges::any_of(program.tensor(parameter.tensor()).shape,
                               [&](const Index& extent) { return extent.uses(size); });
  });
}

}  // namespace strop
