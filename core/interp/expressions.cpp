// The Evaluator's indices and expressions.
#include <algorithm>
#include <array>

#include "core/interp/arithmetic.h"
#include "core/interp/evaluator.h"
#include "core/interp/functions.h"
#include "core/support/integers.h"

namespace strop::interp {

bool has_gather(const Expr& expr) {
  return expr->op == Op::Gather || std::ranges::any_of(expr->operands, has_gather);
}

int64_t Evaluator::value_of(const Index& index) {
  // A variable that is bound to data can be anything, and a kernel's arithmetic on it wraps.
  auto sum = static_cast<uint64_t>(index.constant());
  for (const auto& [atom, coefficient] : index.terms()) {
    const int64_t value = atom.is_variable() ? variable(atom.var) : value_of_compound(atom);
    sum += static_cast<uint64_t>(coefficient) * static_cast<uint64_t>(value);
  }
  return static_cast<int64_t>(sum);
}

int64_t Evaluator::value_of_compound(const Atom& atom) {
  const int64_t left = value_of(atom.left());
  const int64_t right = value_of(atom.right());
  switch (atom.kind) {
    case Atom::Kind::Product: return static_cast<int64_t>(Int128{left} * right);
    case Atom::Kind::Quotient: return floor_div(left, right);
    case Atom::Kind::Remainder: return floor_mod(left, right);
    case Atom::Kind::Min: return std::min(left, right);
    case Atom::Kind::Max: return std::max(left, right);
    case Atom::Kind::Variable: break;
  }
  throw InternalError("a variable has no operands");
}

Estimate Evaluator::evaluate(const ExprNode& node) {
  ++steps_;
  switch (node.op) {
    case Op::Constant:
      return node.type.is_float() ? Estimate{.real = node.real}
                                  : exact_integer(node.type, node.integer);
    case Op::IndexValue:
      return convert(Type::int64(), node.type,
                     exact_integer(Type::int64(), value_of(node.indices[0])));
    case Op::NonNegative: return boolean(value_of(node.indices[0]) >= 0, true);
    case Op::Load:
    case Op::Gather: return evaluate_access(node);
    case Op::Argument: return arguments_[static_cast<size_t>(node.integer)];
    case Op::Cast: return convert(node.operands[0]->type, node.type, operand(node, 0));
    case Op::Call: return evaluate_call(node);
    case Op::Neg: return negate(node.type, operand(node, 0));
    case Op::Not: {
      const Estimate condition = operand(node, 0);
      return boolean(condition.integer == 0, condition.is_exact());
    }
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Mod:
    case Op::Min:
    case Op::Max: return arithmetic(node.op, node.type, operand(node, 0), operand(node, 1));
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual: return evaluate_comparison(node);
    case Op::And: return evaluate_connective(node, false);
    case Op::Or: return evaluate_connective(node, true);
    case Op::Select: return evaluate_select(node);
    default: throw InternalError("the interpreter met an operation of the loop IR");
  }
}

void Evaluator::apply(const std::vector<Expr>& rule, std::span<const Estimate> arguments,
                      std::span<Estimate> results) {
  arguments_ = arguments;  // A rule reads no tensor, so no other rule runs inside it.
  for (size_t i = 0; i < rule.size(); ++i) results[i] = evaluate(*rule[i]);
}

Estimate Evaluator::operand(const ExprNode& node, size_t position) {
  return evaluate(*node.operands[position]);
}

Location Evaluator::locate(const ExprNode& access, const char* verb) {
  const std::vector<int64_t>& shape = storage(access.tensor).shape;
  int64_t offset = 0;
  bool is_certain = true;
  for (size_t dimension = 0; dimension < shape.size(); ++dimension) {
    const int64_t extent = shape[dimension];
    int64_t subscript = 0;
    if (access.op == Op::Load) {
      subscript = value_of(access.indices[dimension]);
    } else {
      const Estimate value = operand(access, dimension);
      subscript = static_cast<int64_t>(value.integer);
      if (!value.is_exact() && extent > 0) {
        is_certain = false;
        may_fail_ |= value.real < value.error || value.real + value.error >= extent;
        subscript = std::clamp<int64_t>(subscript, 0, extent - 1);
      }
    }
    if (subscript < 0 || subscript >= extent) {
      report_out_of_range(access, verb, dimension, subscript);
      return {.is_certain = false};
    }
    offset = (offset * extent) + subscript;
  }
  return {offset, is_certain};
}

void Evaluator::report_out_of_range(const ExprNode& access, const char* verb, size_t dimension,
                                    int64_t subscript) {
  if (context_.doubts > 0) {
    may_fail_ |= access.op == Op::Gather;
    return;
  }
  const std::string message =
      fmt::format("`{}` is {} at {} in dimension {}, whose extent is {} ({})",
                  program_.tensor(access.tensor).name, verb, subscript, dimension,
                  storage(access.tensor).shape[dimension], describe_context());
  if (access.op == Op::Gather) throw OutOfRangeError(message);
  throw InternalError(message);
}

Estimate Evaluator::evaluate_access(const ExprNode& node) {
  const auto [offset, is_certain] = locate(node, "read");
  if (is_certain) return fetch(node.tensor, *offset);
  const auto unsure = doubt();
  Estimate value = offset ? fetch(node.tensor, *offset) : Estimate{};
  value.error = Estimate::kUnbounded;
  return value;
}

Estimate Evaluator::evaluate_call(const ExprNode& node) {
  std::array<Estimate, 3> arguments;
  const size_t arity = node.operands.size();
  for (size_t i = 0; i < arity; ++i) arguments.at(i) = operand(node, i);
  return interp::apply(*node.builtin, node.type, std::span(arguments).first(arity));
}

Estimate Evaluator::evaluate_comparison(const ExprNode& node) {
  const Estimate holds =
      compare(node.op, node.operands[0]->type, operand(node, 0), operand(node, 1));
  if (!holds.is_exact()) ++uncertain_comparisons_;
  return holds;
}

/// And or Or. An operand that is certainly `decisive` settles the result.
Estimate Evaluator::evaluate_connective(const ExprNode& node, bool decisive) {
  const auto decides = [&](const Estimate& value) { return (value.integer != 0) == decisive; };
  const Estimate left = operand(node, 0);
  if (left.is_exact()) return decides(left) ? left : operand(node, 1);
  const auto unsure = doubt();
  const Estimate right = operand(node, 1);
  if (right.is_exact() && decides(right)) return right;
  return boolean((decides(left) || decides(right)) == decisive, false);
}

Estimate Evaluator::evaluate_select(const ExprNode& node) {
  const Estimate condition = operand(node, 0);
  const bool holds = condition.integer != 0;
  if (condition.is_exact()) return operand(node, holds ? 1 : 2);
  const auto unsure = doubt();
  return either(node.type, operand(node, holds ? 1 : 2), operand(node, holds ? 2 : 1));
}

}  // namespace strop::interp
