#include "tools/cli/input/tensors.h"

#include <utility>
#include <vector>

#include "core/ir/conversion.h"
#include "core/ir/shapes.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "tools/cli/input/npy.h"
#include "tools/cli/input/sizes.h"

namespace strop::cli {
namespace {

const Tensor& input_tensor(const Program& program, const std::string& name) {
  std::vector<std::string> inputs;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read) continue;
    if (parameter.name == name) return program.tensor(*parameter.read);
    inputs.push_back(parameter.name);
  }
  throw InputError("`{}` has no input `{}`; it reads {}", program.name, name, quoted_list(inputs));
}

Array read_argument(const Tensor& tensor, const std::string& name, const std::string& value) {
  try {
    if (tensor.shape.empty() && !value.ends_with(".npy")) return parse_scalar(tensor.type, value);
    return decode_npy(read_file(value), value);
  } catch (const InputError& error) {
    throw InputError("input `{}` ({}): {}", name, to_string(tensor.type), error.what());
  }
}

Array load_input(const Program& program, const std::string& name, const std::string& value) {
  const Tensor& tensor = input_tensor(program, name);
  Array array = read_argument(tensor, name, value);
  if (!can_convert(array.type(), tensor.type)) {
    throw InputError("input `{}` must have dtype {}, but {} holds {}", name,
                     to_string(numpy_type(tensor.type)), value, to_string(array.type()));
  }
  if (array.shape().size() != tensor.shape.size()) {
    throw InputError("input `{}` must have shape {}, but {} has shape {}", name,
                     declared_shape(program, tensor), value, format_shape(array.shape()));
  }
  return convert_values(std::move(array), tensor.type, value);
}

/// Throws InputError, naming both sources, if a size that is a whole extent has two values.
void check_agreement(const Program& program, const Tensors& inputs, const Sizes& given) {
  std::map<std::string, std::pair<int64_t, std::string>> first;
  for (const auto& [size, value] : given) first[size] = {value, "--size"};
  for (const auto& [name, input] : inputs) {
    const std::vector<Index>& declared = input_tensor(program, name).shape;
    const std::string origin = fmt::format("`{}` of shape {}", name, format_shape(input.shape()));
    for (size_t d = 0; d < declared.size(); ++d) {
      if (!declared[d].as_var()) continue;
      const std::string& size = program.name_of(*declared[d].as_var());
      const int64_t value = input.shape().at(d);
      const auto& [earlier, earlier_origin] = first.try_emplace(size, value, origin).first->second;
      if (earlier == value) continue;
      throw InputError("size mismatch: `{}` is {} in {}, but {} in {}", size, earlier,
                       earlier_origin, value, origin);
    }
  }
}

/// Adds those that follow from the shapes of the inputs.
Sizes solved(const Program& program, const Tensors& inputs, Sizes sizes) {
  check_agreement(program, inputs, sizes);
  const std::vector<std::string> names = size_names(program);
  std::vector<int64_t> values;
  for (const std::string& name : names) {
    values.push_back(sizes.contains(name) ? sizes.at(name) : kUnknownSize);
  }
  const auto shape_of = [&](size_t parameter) {
    const auto input = inputs.find(program.parameters[parameter].name);
    return input == inputs.end() ? nullptr : &input->second.shape();
  };
  solve_sizes(program, shape_of, values);
  for (size_t i = 0; i < names.size(); ++i) {
    if (values[i] != kUnknownSize) sizes[names[i]] = values[i];
  }
  return sizes;
}

}  // namespace

Tensors load_inputs(const Program& program, const Assignments& arguments) {
  Tensors inputs;
  for (const auto& [name, value] : arguments)
    inputs.emplace(name, load_input(program, name, value));
  return inputs;
}

Sizes sizes_set_by(const Program& program, const Tensors& inputs) {
  return solved(program, inputs, {});
}

Sizes bind_sizes(const Program& program, const Tensors& inputs, const Sizes& given) {
  Sizes sizes = solved(program, inputs, given);
  require_all_sizes(program, sizes);
  const Program sized = specialize(program, sizes);
  for (const auto& [name, input] : inputs) {
    const std::vector<int64_t> expected = constant_shape(input_tensor(sized, name));
    if (input.shape() != expected) {
      throw InputError("size mismatch: input `{}` must have shape {}, but it has shape {}", name,
                       format_shape(expected), format_shape(input.shape()));
    }
  }
  return sizes;
}

}  // namespace strop::cli
