#include "core/ir/verify.h"

#include <set>
#include <string_view>

#include "core/support/error.h"

namespace strop {
namespace {

class Verifier {
 public:
  explicit Verifier(const Program& program) : program_(program) {}

  void run() {
    check_sizes();
    check_tensors();
    check_parameters();
    for (const Stage& stage : program_.stages) check_stage(stage);
    require(defined_.size() == program_.tensors.size(), "a tensor is neither given nor computed");
    for (const Requirement& requirement : program_.requirements) {
      check_scope(requirement.slack, sizes_, "a requirement");
    }
  }

 private:
  using Scope = std::set<Var>;

  void require(bool condition, std::string_view fault, std::string_view subject = {}) const {
    if (condition) return;
    if (subject.empty()) throw InternalError("malformed program `{}`: {}", program_.name, fault);
    throw InternalError("malformed program `{}`: {}: {}", program_.name, subject, fault);
  }

  const Tensor& tensor(TensorId id) const {
    require(static_cast<size_t>(id) < program_.tensors.size(), "a tensor id is out of range");
    return program_.tensor(id);
  }

  /// Each variable is one size symbol or one axis of one stage.
  void bind(Var var) {
    require(static_cast<size_t>(var) < program_.var_names.size(), "a variable is out of range");
    require(bound_.insert(var).second, "is bound twice", program_.name_of(var));
  }

  void check_scope(const Index& index, const Scope& scope, std::string_view subject) const {
    for (const Var var : variables(index)) {
      require(scope.contains(var), "uses a variable that is not in scope", subject);
    }
  }

  void check_extent(const Index& extent, std::string_view subject) const {
    check_scope(extent, sizes_, subject);
    require(extent.as_constant().value_or(0) >= 0, "has a negative extent", subject);
  }

  void check_sizes() {
    std::set<std::string> names;
    for (const Var size : program_.sizes) {
      bind(size);
      sizes_.insert(size);
      const std::string& name = program_.name_of(size);
      require(names.insert(name).second, "names two sizes", name);
    }
  }

  void check_tensors() const {
    std::set<std::string> names;
    for (const Tensor& each : program_.tensors) {
      require(names.insert(each.name).second, "names two tensors", each.name);
      for (const Index& extent : each.shape) check_extent(extent, each.name);
    }
  }

  void check_parameters() {
    std::set<std::string> names;
    std::set<TensorId> passed;
    for (const Parameter& parameter : program_.parameters) {
      const std::string& name = parameter.name;
      require(names.insert(name).second, "names two parameters", name);
      require(parameter.read || parameter.written, "is neither read nor written", name);
      const Tensor& last = tensor(parameter.tensor());
      require(!parameter.scalar || (last.shape.empty() && !parameter.written),
              "a scalar must be a 0-d input", name);
      if (parameter.written) {
        require(passed.insert(*parameter.written).second, "shares its tensor", name);
        require(program_.producer(*parameter.written) != nullptr, "is never computed", name);
      }
      if (parameter.read) {
        const Tensor& first = tensor(*parameter.read);
        require(first.type == last.type && first.shape == last.shape, "changes type or shape",
                name);
        require(passed.insert(*parameter.read).second, "shares its tensor", name);
        defined_.insert(*parameter.read);
      }
    }
  }

  void check_stage(const Stage& stage) {
    const Tensor& result = tensor(stage.tensor);
    check_axes(stage, result);

    Scope scope = sizes_;
    for (const Axis& axis : stage.axes) scope.insert(axis.var);
    if (const auto& reduction = stage.reduction) {
      const Op combine = reduction->combine;
      require(combine == Op::Add || combine == Op::Mul || combine == Op::Min || combine == Op::Max,
              "folds with an operation that has no identity", result.name);
      require(!reduction->axes.empty(), "reduces over no axis", result.name);
      if (reduction->start) check_value(reduction->start, scope, result);
      for (const Axis& axis : reduction->axes) scope.insert(axis.var);
    }
    check_value(stage.value, scope, result);
    require(defined_.insert(stage.tensor).second, "is defined twice", result.name);
  }

  void check_axes(const Stage& stage, const Tensor& result) {
    std::set<std::string> names;
    for (const Axis& axis : all_axes(stage)) {
      bind(axis.var);
      check_extent(axis.extent, result.name);
      require(names.insert(program_.name_of(axis.var)).second, "has two axes of one name",
              result.name);
    }
    std::vector<Index> extents;
    for (const Axis& axis : stage.axes) extents.push_back(axis.extent);
    require(extents == result.shape, "its axes do not match its shape", result.name);
  }

  void check_value(const Expr& value, const Scope& scope, const Tensor& result) const {
    require(value != nullptr, "has no value", result.name);
    require(value->type == result.type, "its value has another type", result.name);
    visit(value, [&](const Expr& node) {
      for (const Index& index : node->indices) check_scope(index, scope, result.name);
      if (node->op != Op::Load) return;
      const Tensor& source = tensor(node->tensor);
      require(defined_.contains(node->tensor), "is read before it is defined", source.name);
      require(node->type == source.type, "is read as another type", source.name);
      require(node->indices.size() == source.shape.size(), "is read at another rank", source.name);
    });
  }

  const Program& program_;
  Scope sizes_;
  std::set<Var> bound_;
  std::set<TensorId> defined_;
};

}  // namespace

void verify(const Program& program) { Verifier(program).run(); }

}  // namespace strop
