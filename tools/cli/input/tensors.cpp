#include "tools/cli/input/tensors.h"

#include <utility>
#include <vector>

#include "core/ir/conversion.h"
#include "core/ir/print.h"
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

std::string declared_shape(const Program& program, const Tensor& tensor) {
  std::vector<std::string> extents;
  extents.reserve(tensor.shape.size());
  for (const Index& extent : tensor.shape) extents.push_back(to_string(extent, program.var_names));
  return fmt::format("({})", join(extents));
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

/// Values of sizes, each with the place that it came from.
class SizeBindings {
 public:
  void bind(const std::string& size, int64_t value, const std::string& origin) {
    const int64_t earlier = values_.emplace(size, value).first->second;
    const std::string& earlier_origin = origins_.emplace(size, origin).first->second;
    if (earlier != value) {
      throw InputError("size mismatch: `{}` is {} in {}, but {} in {}", size, earlier,
                       earlier_origin, value, origin);
    }
  }

  const Sizes& values() const { return values_; }

 private:
  Sizes values_;
  std::map<std::string, std::string> origins_;
};

void bind_dimensions(const Program& program, const std::string& name, const Array& input,
                     SizeBindings& bindings) {
  const Tensor& tensor = input_tensor(program, name);
  const std::string origin = fmt::format("`{}` of shape {}", name, format_shape(input.shape()));
  for (size_t i = 0; i < tensor.shape.size(); ++i) {
    if (const std::optional<Var> size = tensor.shape[i].as_var()) {
      bindings.bind(program.name_of(*size), input.shape().at(i), origin);
    }
  }
}

}  // namespace

Tensors load_inputs(const Program& program, const Assignments& arguments) {
  Tensors inputs;
  for (const auto& [name, value] : arguments)
    inputs.emplace(name, load_input(program, name, value));
  return inputs;
}

Sizes sizes_set_by(const Program& program, const Tensors& inputs) {
  SizeBindings bindings;
  for (const auto& [name, input] : inputs) bind_dimensions(program, name, input, bindings);
  return bindings.values();
}

Sizes bind_sizes(const Program& program, const Tensors& inputs, const Sizes& given) {
  SizeBindings bindings;
  for (const auto& [size, value] : given) bindings.bind(size, value, "--size");
  for (const auto& [name, input] : inputs) bind_dimensions(program, name, input, bindings);
  require_all_sizes(program, bindings.values());

  // A dimension that is a literal or a formula sets no size, and can only be checked now.
  const Program sized = specialize(program, bindings.values());
  for (const auto& [name, input] : inputs) {
    const std::vector<int64_t> expected = constant_shape(input_tensor(sized, name));
    if (input.shape() != expected) {
      throw InputError("size mismatch: input `{}` must have shape {}, but it has shape {}", name,
                       format_shape(expected), format_shape(input.shape()));
    }
  }
  return bindings.values();
}

}  // namespace strop::cli
