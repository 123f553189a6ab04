#include "core/ir/program.h"

#include <algorithm>
#include <utility>

#include "core/ir/shapes.h"
#include "core/ir/sizes_text.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace strop {
namespace {

Substitution bind_sizes(const Program& program, const Sizes& sizes) {
  const std::vector<std::string> names = size_names(program);
  Substitution values;
  for (const auto& [name, value] : sizes) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      throw InputError("`{}` has no size `{}`: it has {}", program.name, name, quoted_list(names));
    }
    if (value < 0) throw InputError("the size {}={} is negative", name, value);
    values[program.sizes[found - names.begin()]] = value;
  }
  return values;
}

/// Counts what is known of a shape: symbolic extents count as 1.
double count_elements(const std::vector<Index>& shape) {
  double count = 1;
  for (const Index& extent : shape) count *= static_cast<double>(extent.as_constant().value_or(1));
  return count;
}

double count_bytes(const Tensor& tensor) {
  return count_elements(tensor.shape) * tensor.type.bytes();
}

double count_operations(const std::vector<Expr>& exprs) {
  double count = 0;
  for (const Expr& expr : exprs) {
    visit(expr, [&](const Expr& node) {
      if (!node->operands.empty() && node->op != Op::Cast && node->op != Op::Gather) ++count;
    });
  }
  return count;
}

/// Both arms of a branch count, and a loop whose length is not constant counts once.
double count_operations(const Stmt& stmt) {
  double count = count_operations(own_expressions(stmt));
  for_each_child(stmt, [&](const Stmt& child) { count += count_operations(child); });
  const auto* loop = as<For>(stmt);
  return loop != nullptr ? count * count_elements({max(loop->end - loop->begin, 0)}) : count;
}

}  // namespace

Var Program::add_var(std::string var_name) {
  var_names.push_back(std::move(var_name));
  return static_cast<Var>(var_names.size() - 1);
}

TensorId Program::add_tensor(Tensor tensor) {
  tensors.push_back(std::move(tensor));
  return static_cast<TensorId>(tensors.size() - 1);
}

const Stage* Program::producer(TensorId id) const {
  const auto found =
      std::ranges::find_if(stages, [&](const Stage& stage) { return stage.defines(id); });
  return found == stages.end() ? nullptr : &*found;
}

bool Program::is_output(TensorId id) const {
  return std::ranges::any_of(parameters,
                             [&](const Parameter& parameter) { return parameter.written == id; });
}

bool Program::has_output(const Stage& stage) const {
  return std::ranges::any_of(stage.results, [&](TensorId result) { return is_output(result); });
}

Program specialize(const Program& program, const Sizes& sizes) {
  const Substitution values = bind_sizes(program, sizes);
  Program fixed = program;
  for (Requirement& requirement : fixed.requirements) {
    requirement.slack = substitute(requirement.slack, values);
    if (requirement.slack.as_constant().value_or(0) < 0) {
      throw InputError("`{}` cannot run with these sizes: {}", program.name, requirement.message);
    }
  }
  std::erase_if(fixed.requirements,
                [](const Requirement& requirement) { return requirement.slack.as_constant(); });

  for (Tensor& tensor : fixed.tensors) {
    for (Index& extent : tensor.shape) extent = substitute(extent, values);
    if (count_bytes(tensor) > kMostTensorBytes) {
      throw InputError("with these sizes `{}` takes {:.3g} bytes, more than can be addressed",
                       tensor.name, count_bytes(tensor));
    }
  }
  // Substituting also folds constant guards, and a schedule of `program` may name what they hide.
  if (values.empty()) return fixed;
  for (Stage& stage : fixed.stages) stage = substitute(stage, values);
  return fixed;
}

std::vector<int64_t> size_values(const Program& program, const Sizes& sizes) {
  std::vector<int64_t> values;
  std::vector<std::string> missing;
  for (const std::string& name : size_names(program)) {
    if (const auto found = sizes.find(name); found != sizes.end()) {
      values.push_back(found->second);
    } else {
      missing.push_back(name);
    }
  }
  if (!missing.empty()) {
    throw InputError("`{}` needs a value for {} {}", program.name,
                     missing.size() == 1 ? "the size" : "the sizes", quoted_list(missing));
  }
  return values;
}

std::vector<int64_t> constant_shape(const Tensor& tensor) {
  std::vector<int64_t> shape;
  for (const Index& extent : tensor.shape) {
    if (!extent.as_constant()) throw InternalError("the shape of `{}` is symbolic", tensor.name);
    shape.push_back(extent.constant());
  }
  return shape;
}

Work count_work(const Program& program) {
  Work work;
  for (const Stage& stage : program.stages) {
    double operations = count_operations(stage.values);
    if (stage.reduction) operations += count_operations(stage.reduction->reducer.step);
    if (stage.effect) operations += count_operations(stage.effect->body);
    for (const Axis& axis : all_axes(stage)) operations *= count_elements({axis.extent});
    work.operations += operations;
  }
  for (const Parameter& parameter : program.parameters) {
    const double passes = parameter.read && parameter.written ? 2 : 1;
    work.bytes += passes * count_bytes(program.tensor(parameter.tensor()));
  }
  return work;
}

}  // namespace strop
