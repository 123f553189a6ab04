#include "core/frontend/signature.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/frontend/limits.h"
#include "core/frontend/resolve.h"
#include "core/ir/print.h"
#include "core/support/overloaded.h"

namespace strop::notation {
namespace {

bool mentions(const Node& node, const std::string& name) {
  return (node.kind == Node::Kind::Name && node.text == name) ||
         std::ranges::any_of(node.operands, [&](const Node& each) { return mentions(each, name); });
}

bool mentions(const Statement& statement, const std::string& name) {
  const Overloaded in_clause{[&](const RangeClause& range) {
                               return mentions(range.low, name) || mentions(range.high, name);
                             },
                             [&](const auto& clause) { return mentions(clause.value, name); }};
  return mentions(statement.value, name) ||
         std::ranges::any_of(statement.clauses,
                             [&](const Clause& clause) { return std::visit(in_clause, clause); });
}

std::span<const Node> dimensions_of(const Declaration& declaration) {
  return declaration.dimensions ? std::span(*declaration.dimensions) : std::span<const Node>();
}

/// A dimension's value. A name that is new becomes a size symbol.
Index declare_dimension(const Node& dimension, Scope& scope) {
  if (dimension.kind == Node::Kind::Integer) return parse_integer(dimension, scope);
  if (!scope.sizes.contains(dimension.text)) {
    if (scope.sizes.size() == kMaxSizes) {
      scope.fail(dimension.span, fmt::format("the limit is {} sizes in a kernel", kMaxSizes),
                 "give equal dimensions one name, or write their numbers");
    }
    const Var size = scope.program.add_var(dimension.text);
    scope.program.sizes.push_back(size);
    scope.sizes[dimension.text] = size;
    scope.facts.assume(size);
  }
  return scope.sizes.at(dimension.text);
}

void declare_input(const Declaration& input, Scope& scope) {
  Tensor tensor{.name = input.name.text, .type = input.type.value()};
  for (const Node& dimension : dimensions_of(input)) {
    tensor.shape.push_back(declare_dimension(dimension, scope));
  }
  std::vector<Index> origin(tensor.shape.size());
  const TensorId id = scope.program.add_tensor(std::move(tensor));
  scope.tensors[input.name.text] = {id, std::move(origin), true};
  scope.program.parameters.push_back(
      {.name = input.name.text, .read = id, .scalar = !input.dimensions});
}

/// A name that first appears in an output is a size if the body needs its value. Otherwise it is
/// only a label for the extent that is inferred.
void declare_output_sizes(const Declaration& output, Scope& scope) {
  for (const Node& dimension : dimensions_of(output)) {
    const auto needs = [&](const Statement& each) { return mentions(each, dimension.text); };
    if (std::ranges::any_of(scope.def.statements, needs)) declare_dimension(dimension, scope);
  }
}

void check_parameter_names(const Scope& scope) {
  std::set<std::string> seen;
  for (const auto* list : {&scope.def.inputs, &scope.def.outputs}) {
    for (const Declaration& declaration : *list) {
      const auto& [name, span] = declaration.name;
      if (!seen.insert(name).second) {
        scope.fail(span, fmt::format("`{}` is already a parameter", name),
                   "inputs and outputs each need a name of their own");
      }
      // A tensor with dimensions may share a size's name, as only the tensor takes subscripts.
      if (declaration.type && dimensions_of(declaration).empty() && scope.sizes.contains(name)) {
        scope.fail(span, fmt::format("`{}` is both a scalar and a size", name),
                   "a size is already a value in expressions, so it needs no parameter");
      }
    }
  }
}

void check_declared_extent(const Node& dimension, const Index& inferred, const Name& output,
                           Scope& scope) {
  if (dimension.kind == Node::Kind::Name && !scope.sizes.contains(dimension.text)) return;
  const Index declared = declare_dimension(dimension, scope);
  const std::string mismatch =
      fmt::format("`{}` is declared with the extent `{}`, but is written over `{}`", output.text,
                  dimension.text, to_string(inferred, scope.program.var_names));
  for (const Index& slack : {declared - inferred, inferred - declared}) {
    // Sizes of 0 can hide a mismatch, as in `N` against `max(N - 1, 0)`.
    Facts nonempty = scope.facts;
    nonempty.assume(declared - 1);
    if (nonempty.proves(-slack - 1)) {
      scope.fail(dimension.span, mismatch, "leave the output's type out, or set a `where` range");
    }
    scope.require(slack, mismatch);
  }
}

void check_declared_shape(const Declaration& output, const std::vector<Index>& shape,
                          Scope& scope) {
  const std::span<const Node> dimensions = dimensions_of(output);
  if (dimensions.size() != shape.size()) {
    scope.fail(output.name.span,
               fmt::format("`{}` is declared with rank {}, but is written with rank {}",
                           output.name.text, dimensions.size(), shape.size()),
               "declare one dimension for each subscript, or leave the output's type out");
  }
  for (size_t d = 0; d < shape.size(); ++d) {
    check_declared_extent(dimensions[d], shape[d], output.name, scope);
  }
}

/// The version of a tensor that no stage computes: what the caller's buffer holds.
std::optional<TensorId> given_version(const Program& program, const std::string& name) {
  const auto first = std::ranges::find(program.tensors, name, &Tensor::name);
  const auto id = static_cast<TensorId>(first - program.tensors.begin());
  return program.producer(id) == nullptr ? std::optional(id) : std::nullopt;
}

void declare_output(const Declaration& output, Scope& scope) {
  const auto& [name, span] = output.name;
  const TensorBinding* binding = scope.find_tensor(name);
  if (binding == nullptr) {
    scope.fail(span, fmt::format("the output `{}` is never written", name),
               "assign to it, or take it off the list");
  }
  if (output.type) check_declared_shape(output, scope.program.tensor(binding->latest).shape, scope);
  scope.program.parameters.push_back(
      {.name = name, .read = given_version(scope.program, name), .written = binding->latest});
}

void number_versions(Scope& scope) {
  std::map<std::string, int> writes;
  for (size_t position = 0; position < scope.program.tensors.size(); ++position) {
    const auto id = static_cast<TensorId>(position);
    std::string& name = scope.program.tensors[position].name;
    if (scope.tensors.at(name).latest == id) continue;
    name += fmt::format(".{}", scope.program.producer(id) == nullptr ? 0 : ++writes[name]);
  }
}

}  // namespace

void declare_inputs(Scope& scope) {
  if (scope.def.outputs.empty()) {
    scope.fail(scope.def.name.span, fmt::format("`{}` has no outputs", scope.def.name.text),
               "list them after the arrow, as in `-> (Y)`");
  }
  for (const Declaration& input : scope.def.inputs) declare_input(input, scope);
  for (const Declaration& output : scope.def.outputs) declare_output_sizes(output, scope);
  check_parameter_names(scope);
}

void declare_outputs(Scope& scope) {
  for (const Declaration& output : scope.def.outputs) declare_output(output, scope);
  number_versions(scope);
}

}  // namespace strop::notation
