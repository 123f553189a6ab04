#include <algorithm>
#include <ranges>
#include <utility>

#include "core/builder/builder.h"
#include "core/builder/snapshots.h"
#include "core/builder/stages.h"
#include "core/frontend/index_values.h"
#include "core/ir/verify.h"

namespace strop::builder {
namespace {

using Kind = Declaration::Kind;

/// The statements that the last values of those tensors depend on.
Body needed_statements(const Trace& trace, const Body& body, std::set<TensorId> needed) {
  Body kept;
  for (const Statement& statement : std::views::reverse(body)) {
    std::set<TensorId> written = tensors_written(statement);
    if (std::ranges::any_of(written, [&](TensorId tensor) { return needed.contains(tensor); })) {
      needed.merge(written);
      needed.merge(tensors_read(trace, statement));
    } else if (as<Let>(statement) == nullptr) {
      continue;
    }
    kept.push_back(statement);
  }
  std::ranges::reverse(kept);
  return kept;
}

/// The arguments that are written. A placeholder that is written must be one, or that would be
/// lost.
std::set<TensorId> outputs_of(const Trace& trace, const Body& body, const std::string& name,
                              const std::vector<TensorId>& arguments) {
  std::set<TensorId> outputs;
  for (const Statement& statement : body) {
    for (const TensorId tensor : tensors_written(statement)) {
      if (std::ranges::count(arguments, tensor) > 0) {
        outputs.insert(tensor);
      } else if (trace[tensor].kind == Kind::Placeholder) {
        throw EarlierError(statement.place,
                           fmt::format("this writes `{}`, which is not among the arguments of `{}`",
                                       trace[tensor].tensor.name, name));
      }
    }
  }
  if (outputs.empty())
    throw InputError("`{}` has no outputs: none of its arguments is written", name);
  return outputs;
}

void declare_parameters(const std::vector<TensorId>& arguments, Assembly& assembly) {
  for (const TensorId argument : arguments) {
    for (const Index& extent : assembly.trace[argument].tensor.shape) {
      for (const Var size : variables(extent)) assembly.add_size(size);
    }
  }
  for (const TensorId argument : arguments) {
    const Declaration& declared = assembly.trace[argument];
    Parameter parameter{.name = declared.tensor.name, .scalar = declared.kind == Kind::Scalar};
    if (declared.kind != Kind::Computed) parameter.read = assembly.add_version(argument);
    assembly.program.parameters.push_back(std::move(parameter));
  }
}

/// These go first, as they say best what is wrong with sizes that also fail a later requirement.
void require_what_splices_do(const Body& body, Assembly& assembly) {
  for (const Statement& statement : body) {
    const auto* splice = as<Splice>(statement);
    if (splice == nullptr) continue;
    for (const auto& [slack, message] : splice->requirements) {
      assembly.require(assembly.translate({slack}).front(), message);
    }
  }
}

void add_stages_or_blame(const Statement& statement, Assembly& assembly) {
  try {
    const size_t earlier = assembly.program.stages.size();
    add_stages(statement, assembly);
    for (const auto& [slack, message] : index_value_requirements(assembly.program, earlier)) {
      assembly.require(slack, message);
    }
  } catch (const EarlierError&) {
    throw;
  } catch (const InputError& overflow) {
    // Index arithmetic can overflow anywhere, and knows no place.
    throw EarlierError(statement.place, overflow.what());
  }
}

}  // namespace

Program Builder::finish(const std::string& name, const std::vector<TensorRef>& arguments) const {
  require_name(name);
  if (open_blocks() > 0) throw InputError("a kernel cannot be finished inside one of its bodies");
  std::vector<TensorId> ids;
  for (const TensorRef& argument : arguments) {
    const Declaration& declared = usable(argument);
    if (declared.kind == Kind::Constant) {
      throw InputError(
          "`{}` is baked in, and cannot be an argument: a `copy` of it can be an output",
          declared.tensor.name);
    }
    if (std::ranges::count(ids, argument.id) > 0) {
      throw InputError("`{}` is listed twice", declared.tensor.name);
    }
    ids.push_back(argument.id);
  }

  const std::set<TensorId> outputs = outputs_of(trace_, frames_.front().body, name, ids);
  const Body body = needed_statements(trace_, frames_.front().body, outputs);
  Assembly assembly(trace_, find_snapshots(trace_, body), name);
  declare_parameters(ids, assembly);
  require_what_splices_do(body, assembly);
  for (const Statement& statement : body) add_stages_or_blame(statement, assembly);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (outputs.contains(ids[i])) assembly.program.parameters[i].written = assembly.latest(ids[i]);
  }
  Program program = std::move(assembly).finish();
  verify(program);
  return program;
}

}  // namespace strop::builder
