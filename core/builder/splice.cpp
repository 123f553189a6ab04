#include "core/builder/splice.h"

#include <utility>

namespace strop::builder {
namespace {

/// Moves the stages of the `other` program into the assembly's tables of variables and tensors.
class Splicer {
 public:
  Splicer(const Splice& splice, Assembly& assembly)
      : splice_(splice), other_(*splice.program), assembly_(assembly) {}

  void run() {
    bind_variables();
    bind_parameters();
    for (const Stage& stage : other_.stages) {
      Stage moved = renamed(substitute(stage, vars_));
      assembly_.program.stages.push_back(std::move(moved));
    }
  }

 private:
  void bind_variables() {
    for (size_t i = 0; i < other_.var_names.size(); ++i) {
      const auto var = static_cast<Var>(i);
      const auto size = splice_.sizes.find(var);
      vars_[var] = size != splice_.sizes.end() ? assembly_.translate({size->second}).front()
                                               : assembly_.program.add_var(other_.name_of(var));
    }
  }

  /// All are read before any is written, as one tensor may be given for both.
  void bind_parameters() {
    for (size_t i = 0; i < other_.parameters.size(); ++i) {
      const Parameter& parameter = other_.parameters[i];
      if (parameter.read) tensors_[*parameter.read] = assembly_.latest(splice_.arguments[i]);
    }
    for (size_t i = 0; i < other_.parameters.size(); ++i) {
      const Parameter& parameter = other_.parameters[i];
      if (!parameter.written) continue;
      tensors_[*parameter.written] = assembly_.add_version(splice_.arguments[i]);
      if (prefix_.empty()) prefix_ = assembly_.trace[splice_.arguments[i]].tensor.name + ".";
    }
  }

  /// Tensors are added as they are met, as constant sizes may have folded some away.
  TensorId renamed(TensorId id) {
    if (const auto known = tensors_.find(id); known != tensors_.end()) return known->second;
    const Tensor& tensor = other_.tensor(id);
    const TensorId added = assembly_.add_temporary(
        prefix_ + tensor.name, tensor.type,
        assembly_.translate(bound_shape(tensor, splice_.sizes, assembly_.trace.timeline->sizes)));
    assembly_.program.tensors.back().constant = tensor.constant;
    return tensors_[id] = added;
  }

  Var renamed(Var var) const { return vars_.at(var).as_var().value(); }

  Expr renamed(const Expr& expr) {
    return rewrite(expr, [&](const Expr& node) {
      if (node->op == Op::Load) return load(node->type, renamed(node->tensor), node->indices);
      return node->op == Op::Gather ? gather(node->type, renamed(node->tensor), node->operands)
                                    : node;
    });
  }

  /// Renames what the statements bind, and not what their expressions use.
  Stmt renamed(const Stmt& stmt) {
    const Stmt inner = map_children(stmt, [&](const Stmt& child) { return renamed(child); });
    if (const auto* loop = as<For>(inner)) {
      return serial_loop(renamed(loop->var), loop->begin, loop->end, loop->body);
    }
    if (const auto* bind = as<Bind>(inner))
      return make_stmt(Bind{renamed(bind->var), bind->value, bind->body});
    const auto* allocate = as<Allocate>(inner);
    return allocate != nullptr ? make_stmt(Allocate{renamed(allocate->buffer), allocate->body})
                               : inner;
  }

  Stage renamed(Stage stage) {
    for (TensorId& result : stage.results) result = renamed(result);
    for (size_t d = 0; d < stage.axes.size(); ++d) {
      stage.axes[d].var = renamed(stage.axes[d].var);
      // They are equal already, and must also be spelt the same.
      if (!stage.effect) stage.axes[d].extent = assembly_.program.tensor(stage.id()).shape[d];
    }
    if (stage.reduction) {
      for (Axis& axis : stage.reduction->axes) axis.var = renamed(axis.var);
    }
    if (stage.effect) {
      for (std::optional<TensorId>& earlier : stage.effect->earlier) {
        if (earlier) earlier = renamed(*earlier);
      }
      stage.effect->body = renamed(stage.effect->body);
    }
    return map_expressions(std::move(stage), [&](const Expr& expr) { return renamed(expr); });
  }

  const Splice& splice_;
  const Program& other_;
  Assembly& assembly_;
  Substitution vars_;
  std::map<TensorId, TensorId> tensors_;
  std::string prefix_;
};

}  // namespace

std::vector<Index> bound_shape(const Tensor& tensor, const Substitution& sizes,
                               const Facts& facts) {
  std::vector<Index> shape;
  for (const Index& extent : tensor.shape) {
    const Index bound = substitute(extent, sizes);
    shape.push_back(extent.as_var() ? bound : facts.simplify(bound));
  }
  return shape;
}

void add_spliced_stages(const Splice& splice, Assembly& assembly) {
  Splicer(splice, assembly).run();
}

}  // namespace strop::builder
