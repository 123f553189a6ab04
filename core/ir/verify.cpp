#include "core/ir/verify.h"

#include <set>
#include <string_view>

#include "core/ir/array.h"
#include "core/support/error.h"
#include "core/support/overloaded.h"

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
    for (const Requirement& requirement : program_.requirements) {
      check_scope(requirement.slack, sizes_, "a requirement");
    }
  }

 private:
  using Scope = std::set<Var>;

  /// What an expression may refer to, besides the tensors that are defined.
  struct Context {
    std::string_view subject;
    Scope vars;
    std::set<TensorId> writable;
    std::optional<std::vector<Type>> arguments;  ///< In a rule of a reducer.
  };

  void require(bool condition, std::string_view fault, std::string_view subject = {}) const {
    if (condition) return;
    if (subject.empty()) throw InternalError("malformed program `{}`: {}", program_.name, fault);
    throw InternalError("malformed program `{}`: {}: {}", program_.name, subject, fault);
  }

  const Tensor& tensor(TensorId id) const {
    require(static_cast<size_t>(id) < program_.tensors.size(), "a tensor id is out of range");
    return program_.tensor(id);
  }

  /// Each variable is one size symbol, one axis of one stage, or bound by one statement.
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

  void check_tensors() {
    std::set<std::string> names;
    for (const Tensor& each : program_.tensors) {
      require(each.type.bits <= Type::kMostStoredBits, "is too wide to store", each.name);
      require(names.insert(each.name).second, "names two tensors", each.name);
      for (const Index& extent : each.shape) check_extent(extent, each.name);
      if (!each.constant) continue;
      const std::vector<int64_t>& shape = each.constant->shape();
      require(each.constant->type() == each.type &&
                  each.shape == std::vector<Index>(shape.begin(), shape.end()),
              "does not match its values", each.name);
      define(static_cast<TensorId>(names.size() - 1));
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
        define(*parameter.read);
      }
    }
  }

  void check_stage(const Stage& stage) {
    require(!stage.results.empty(), "a stage has no result");
    const std::string& name = tensor(stage.id()).name;
    require(!stage.reduction || !stage.effect, "is a reduction and an effect", name);
    check_axes(stage, name);

    Context context{.subject = name, .vars = sizes_};
    for (const Axis& axis : stage.axes) context.vars.insert(axis.var);
    if (stage.effect) {
      check_effect(stage, context);
    } else if (stage.reduction) {
      check_reduction(stage, context);
    } else {
      require(stage.results.size() == 1 && stage.values.size() == 1, "is no single map", name);
      check_value(stage.values[0], tensor(stage.id()).type, context);
    }
    for (const TensorId result : stage.results) define(result);
  }

  void define(TensorId id) {
    require(!locals_.contains(id) && defined_.insert(id).second, "is defined twice",
            tensor(id).name);
  }

  void check_axes(const Stage& stage, const std::string& name) {
    std::set<std::string> names;
    for (const Axis& axis : all_axes(stage)) {
      bind(axis.var);
      check_extent(axis.extent, name);
      require(names.insert(program_.name_of(axis.var)).second, "has two axes of one name", name);
    }
    std::vector<Index> extents;
    for (const Axis& axis : stage.axes) extents.push_back(axis.extent);
    for (const TensorId result : stage.results) {
      require(stage.effect || extents == tensor(result).shape, "its axes do not match its shape",
              name);
    }
  }

  void check_reduction(const Stage& stage, Context context) const {
    const auto& [axes, reducer, start] = *stage.reduction;
    const std::string_view name = context.subject;
    require(!axes.empty(), "reduces over no axis", name);

    std::vector<Type> accumulators;
    for (const TensorId result : stage.results) accumulators.push_back(tensor(result).type);
    const auto check_rule = [&](const std::vector<Expr>& rule, const std::vector<Type>& arguments) {
      require(rule.size() == accumulators.size(), "a rule misses an accumulator", name);
      for (size_t i = 0; i < rule.size(); ++i) {
        check_value(rule[i], accumulators[i], {.subject = name, .arguments = arguments});
      }
    };
    check_rule(reducer.identities, {});
    std::vector<Type> arguments = accumulators;
    if (!reducer.is_ordered()) {
      std::ranges::copy(accumulators, std::back_inserter(arguments));
      check_rule(reducer.merge, arguments);
    }
    if (start) {
      require(plain_operation(reducer).has_value(), "has a start, and no plain reducer", name);
      check_value(start, accumulators[0], context);
    }

    for (const Axis& axis : axes) context.vars.insert(axis.var);
    arguments = accumulators;
    for (const Expr& value : stage.values) {
      require(value != nullptr, "has no value", name);
      check_value(value, value->type, context);
      arguments.push_back(value->type);
    }
    check_rule(reducer.step, arguments);
    require(!plain_operation(reducer) || stage.values.size() == 1, "has spare inputs", name);
  }

  void check_effect(const Stage& stage, Context context) {
    const Effect& effect = *stage.effect;
    require(stage.values.empty() && effect.earlier.size() == stage.results.size() && effect.body,
            "is a malformed effect", context.subject);
    for (size_t i = 0; i < stage.results.size(); ++i) {
      const Tensor& result = tensor(stage.results[i]);
      context.writable.insert(stage.results[i]);
      if (!effect.earlier[i]) continue;
      const Tensor& earlier = tensor(*effect.earlier[i]);
      require(defined_.contains(*effect.earlier[i]), "is read before it is defined", earlier.name);
      require(earlier.type == result.type && earlier.shape == result.shape, "changes type or shape",
              result.name);
    }
    check_statement(effect.body, context);
  }

  void check_statement(const Stmt& stmt, Context context) {
    const std::string_view name = context.subject;
    std::visit(
        Overloaded{
            [](const Block&) {},
            [&](const For& loop) {
              require(loop.kind == LoopKind::Serial, "has a loop that is not serial", name);
              check_scope(loop.begin, context.vars, name);
              check_scope(loop.end, context.vars, name);
              bind(loop.var);
              context.vars.insert(loop.var);
            },
            [&](const When& branch) { check_value(branch.condition, Type::boolean(), context); },
            [&](const While& loop) { check_value(loop.condition, Type::boolean(), context); },
            [&](const Bind& binding) {
              check_value(binding.value, Type::int64(), context);
              bind(binding.var);
              context.vars.insert(binding.var);
            },
            [&](const Assign& assign) {
              require(is_access(assign.place) && context.writable.contains(assign.place->tensor),
                      "assigns to what is not its own", name);
              check_value(assign.place, assign.place->type, context);
              check_value(assign.value, assign.place->type, context);
            },
            [&](const Allocate& allocate) {
              require(!defined_.contains(allocate.buffer) &&
                          !context.writable.contains(allocate.buffer) &&
                          locals_.insert(allocate.buffer).second,
                      "is defined twice", tensor(allocate.buffer).name);
              context.writable.insert(allocate.buffer);
            },
            [&](const auto&) { require(false, "has a statement of the loop IR", name); },
        },
        stmt->node);
    for_each_child(stmt, [&](const Stmt& child) { check_statement(child, context); });
  }

  void check_value(const Expr& value, Type type, const Context& context) const {
    require(value != nullptr, "has no value", context.subject);
    require(value->type == type, "its value has another type", context.subject);
    visit(value, [&](const Expr& node) { check_node(node, context); });
  }

  void check_node(const Expr& node, const Context& context) const {
    for (const Index& index : node->indices) check_scope(index, context.vars, context.subject);
    require(node->op != Op::Fault && node->op != Op::Scale, "has an operation of the loop IR",
            context.subject);
    if (node->op == Op::Argument) {
      const auto position = static_cast<size_t>(node->integer);
      require(context.arguments && position < context.arguments->size() &&
                  (*context.arguments)[position] == node->type,
              "reads an argument that it does not have", context.subject);
    }
    if (!is_access(node)) return;
    const Tensor& source = tensor(node->tensor);
    require(!context.arguments, "its reducer reads a tensor", context.subject);
    require(defined_.contains(node->tensor) || context.writable.contains(node->tensor),
            "is read before it is defined", source.name);
    require(node->type == source.type, "is read as another type", source.name);
    require(node->indices.size() + node->operands.size() == source.shape.size(),
            "is read at another rank", source.name);
  }

  const Program& program_;
  Scope sizes_;
  std::set<Var> bound_;
  std::set<TensorId> defined_;
  std::set<TensorId> locals_;
};

}  // namespace

void verify(const Program& program) { Verifier(program).run(); }

}  // namespace strop
