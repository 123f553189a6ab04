#include "core/interp/interpreter.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/interp/arithmetic.h"
#include "core/interp/functions.h"
#include "core/support/error.h"
#include "core/support/integers.h"
#include "core/support/text.h"

namespace strop {
namespace {

/// The elements of one tensor that are known. Pages appear on demand, so that sampling a large
/// tensor costs little memory.
class Memo {
 public:
  explicit Memo(int64_t size = 0) : pages_(static_cast<size_t>(ceil_div(size, kPageSize))) {}

  std::optional<Estimate>& operator[](int64_t offset) {
    std::unique_ptr<Page>& page = pages_[static_cast<size_t>(offset / kPageSize)];
    if (!page) page = std::make_unique<Page>();
    return (*page)[static_cast<size_t>(offset % kPageSize)];
  }

 private:
  static constexpr int64_t kPageSize = 64;
  using Page = std::array<std::optional<Estimate>, kPageSize>;

  std::vector<std::unique_ptr<Page>> pages_;
};

/// Where the elements of one tensor come from: an input, or a stage and its memo.
struct Storage {
  std::vector<int64_t> shape;
  int64_t size = 1;
  const Array* input = nullptr;
  const Stage* stage = nullptr;
  Memo memo;
};

std::string describe_layout(Type type, const std::vector<int64_t>& shape) {
  std::vector<std::string> extents;
  extents.reserve(shape.size());
  for (const int64_t extent : shape) extents.push_back(std::to_string(extent));
  return fmt::format("{}({})", to_string(type), join(extents));
}

}  // namespace

class Interpreter::Evaluator {
 public:
  Evaluator(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
            SumBound sum_bound)
      : program_(program), sum_bound_(sum_bound), variables_(program.var_names.size()) {
    bind_sizes(sizes);
    for (const Tensor& tensor : program.tensors) add_storage(tensor);
    for (const Stage& stage : program.stages) {
      Storage& target = storage(stage.tensor);
      target.stage = &stage;
      target.memo = Memo(target.size);
    }
    for (const Parameter& parameter : program.parameters) {
      if (parameter.read) bind_input(parameter, inputs);
    }
  }

  Estimate element(TensorId tensor, int64_t offset) {
    Storage& source = storage(tensor);
    if (offset < 0 || offset >= source.size) {
      throw InternalError("`{}` has no element {}", program_.tensor(tensor).name, offset);
    }
    return fetch(source, offset);
  }

  Array whole(TensorId tensor) {
    Storage& source = storage(tensor);
    Array array(program_.tensor(tensor).type, source.shape);
    for (int64_t offset = 0; offset < source.size; ++offset) {
      write_element(array, offset, fetch(source, offset));
    }
    return array;
  }

  int64_t steps() const { return steps_; }

 private:
  Storage& storage(TensorId tensor) { return tensors_[static_cast<size_t>(tensor)]; }
  int64_t& variable(Var var) { return variables_[static_cast<size_t>(var)]; }

  void bind_sizes(const Sizes& sizes) {
    const std::vector<int64_t> values = size_values(program_, sizes);
    for (size_t i = 0; i < values.size(); ++i) {
      const Var size = program_.sizes[i];
      if (values[i] < 0) throw InputError("the size `{}` is negative", program_.name_of(size));
      variable(size) = values[i];
    }
    for (const Requirement& requirement : program_.requirements) {
      if (value_of(requirement.slack) < 0) throw InputError(requirement.message);
    }
  }

  void add_storage(const Tensor& tensor) {
    Storage& added = tensors_.emplace_back();
    for (const Index& extent : tensor.shape) {
      added.shape.push_back(value_of(extent));
      if (__builtin_mul_overflow(added.size, added.shape.back(), &added.size)) {
        throw InputError("`{}` is too large to address", tensor.name);
      }
    }
  }

  void bind_input(const Parameter& parameter, const NamedArrays& inputs) {
    const auto found = inputs.find(parameter.name);
    if (found == inputs.end()) throw InputError("the input `{}` is missing", parameter.name);
    const TensorId tensor = parameter.read.value();
    require_layout(parameter.name, found->second, program_.tensor(tensor).type,
                   storage(tensor).shape);
    storage(tensor).input = &found->second;
  }

  int64_t value_of(const Index& index) {
    int64_t sum = index.constant();
    for (const auto& [atom, coefficient] : index.terms()) {
      sum += coefficient * (atom.is_variable() ? variable(atom.var) : value_of_compound(atom));
    }
    return sum;
  }

  int64_t value_of_compound(const Atom& atom) {
    const int64_t left = value_of(atom.left());
    const int64_t right = value_of(atom.right());
    switch (atom.kind) {
      case Atom::Kind::Product: return left * right;
      case Atom::Kind::Quotient: return floor_div(left, right);
      case Atom::Kind::Remainder: return floor_mod(left, right);
      case Atom::Kind::Min: return std::min(left, right);
      case Atom::Kind::Max: return std::max(left, right);
      case Atom::Kind::Variable: break;
    }
    throw InternalError("a variable has no operands");
  }

  Estimate fetch(Storage& source, int64_t offset) {
    if (source.input != nullptr) {
      return read_element(source.input->type(), source.input->data(), offset);
    }
    if (source.stage == nullptr) throw InternalError("a tensor is read that nothing defines");
    std::optional<Estimate>& known = source.memo[offset];
    if (!known) known = compute(*source.stage, source.shape, offset);
    return *known;
  }

  /// Stages own their axes and never depend on themselves, so one table of variables serves the
  /// whole chain of stages that are waiting for an element.
  Estimate compute(const Stage& stage, const std::vector<int64_t>& shape, int64_t offset) {
    for (size_t dimension = shape.size(); dimension-- > 0;) {
      variable(stage.axes[dimension].var) = offset % shape[dimension];
      offset /= shape[dimension];
    }
    if (!stage.reduction) return evaluate(*stage.value);

    const Reduction& reduction = *stage.reduction;
    const Type type = stage.value->type;
    if (type.is_float() && reduction.combine == Op::Add) {
      return reduce(reduction, *stage.value, interp::FloatSum(type, sum_bound_));
    }
    if (type.is_float() && reduction.combine == Op::Mul) {
      return reduce(reduction, *stage.value, interp::FloatProduct(type));
    }
    return reduce(reduction, *stage.value, interp::OrderlessFold(reduction.combine, type));
  }

  template <typename Fold>
  Estimate reduce(const Reduction& reduction, const ExprNode& term, Fold fold) {
    if (reduction.start) fold.include(evaluate(*reduction.start));
    include_terms(reduction.axes, term, fold);
    return fold.result();
  }

  template <typename Fold>
  void include_terms(std::span<const Axis> axes, const ExprNode& term, Fold& fold) {
    const int64_t extent = value_of(axes.front().extent);
    for (int64_t position = 0; position < extent; ++position) {
      variable(axes.front().var) = position;
      if (axes.size() == 1) {
        fold.include(evaluate(term));
      } else {
        include_terms(axes.subspan(1), term, fold);
      }
    }
  }

  Estimate evaluate(const ExprNode& node) {
    ++steps_;
    switch (node.op) {
      case Op::Constant:
        return node.type.is_float() ? Estimate{.real = node.real}
                                    : exact_integer(node.type, node.integer);
      case Op::IndexValue:
        return interp::convert(Type::int64(), node.type,
                               exact_integer(Type::int64(), value_of(node.indices[0])));
      case Op::NonNegative: return interp::boolean(value_of(node.indices[0]) >= 0, true);
      case Op::Load: return evaluate_load(node);
      case Op::Cast: return interp::convert(node.operands[0]->type, node.type, operand(node, 0));
      case Op::Call: return evaluate_call(node);
      case Op::Neg: return interp::negate(node.type, operand(node, 0));
      case Op::Not: {
        const Estimate condition = operand(node, 0);
        return interp::boolean(condition.integer == 0, condition.is_exact());
      }
      case Op::Add:
      case Op::Sub:
      case Op::Mul:
      case Op::Div:
      case Op::Mod:
      case Op::Min:
      case Op::Max:
        return interp::arithmetic(node.op, node.type, operand(node, 0), operand(node, 1));
      case Op::Equal:
      case Op::NotEqual:
      case Op::Less:
      case Op::LessEqual:
        return interp::compare(node.op, node.operands[0]->type, operand(node, 0), operand(node, 1));
      case Op::And: return evaluate_connective(node, false);
      case Op::Or: return evaluate_connective(node, true);
      case Op::Select: return evaluate_select(node);
    }
    throw InternalError("the interpreter met an unknown operation");
  }

  Estimate operand(const ExprNode& node, size_t position) {
    return evaluate(*node.operands[position]);
  }

  Estimate evaluate_load(const ExprNode& node) {
    Storage& source = storage(node.tensor);
    int64_t offset = 0;
    for (size_t dimension = 0; dimension < source.shape.size(); ++dimension) {
      const int64_t subscript = value_of(node.indices[dimension]);
      const int64_t extent = source.shape[dimension];
      if (subscript < 0 || subscript >= extent) {
        throw InternalError("`{}` is read at {} in dimension {}, whose extent is {}",
                            program_.tensor(node.tensor).name, subscript, dimension, extent);
      }
      offset = (offset * extent) + subscript;
    }
    return fetch(source, offset);
  }

  Estimate evaluate_call(const ExprNode& node) {
    std::array<Estimate, 3> arguments;
    const size_t arity = node.operands.size();
    for (size_t i = 0; i < arity; ++i) arguments.at(i) = operand(node, i);
    return interp::apply(*node.builtin, node.type, std::span(arguments).first(arity));
  }

  /// And or Or. An operand that is certainly `decisive` settles the result.
  Estimate evaluate_connective(const ExprNode& node, bool decisive) {
    const auto decides = [&](const Estimate& value) { return (value.integer != 0) == decisive; };
    const Estimate left = operand(node, 0);
    if (left.is_exact() && decides(left)) return left;
    const Estimate right = operand(node, 1);
    if (left.is_exact() || (right.is_exact() && decides(right))) return right;
    return interp::boolean((decides(left) || decides(right)) == decisive, false);
  }

  Estimate evaluate_select(const ExprNode& node) {
    const Estimate condition = operand(node, 0);
    const bool holds = condition.integer != 0;
    const Estimate chosen = operand(node, holds ? 1 : 2);
    if (condition.is_exact()) return chosen;
    return interp::either(node.type, chosen, operand(node, holds ? 2 : 1));
  }

  const Program& program_;
  SumBound sum_bound_;
  std::vector<int64_t> variables_;  ///< By Var.
  std::vector<Storage> tensors_;    ///< By TensorId.
  int64_t steps_ = 0;
};

Interpreter::Interpreter(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
                         SumBound sum_bound)
    : evaluator_(std::make_unique<Evaluator>(program, sizes, inputs, sum_bound)) {}

Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

Estimate Interpreter::element(TensorId tensor, int64_t offset) {
  return evaluator_->element(tensor, offset);
}

Array Interpreter::whole(TensorId tensor) { return evaluator_->whole(tensor); }

int64_t Interpreter::steps() const { return evaluator_->steps(); }

NamedArrays interpret(const Program& program, const Sizes& sizes, const NamedArrays& inputs) {
  Interpreter interpreter(program, sizes, inputs);
  NamedArrays outputs;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.written) outputs.emplace(parameter.name, interpreter.whole(*parameter.written));
  }
  return outputs;
}

void require_layout(const std::string& name, const Array& array, Type type,
                    const std::vector<int64_t>& shape) {
  if (array.type() == type && array.shape() == shape) return;
  throw InputError("`{}` must be {}, but it is {}", name, describe_layout(type, shape),
                   describe_layout(array.type(), array.shape()));
}

}  // namespace strop
