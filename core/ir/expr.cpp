#include "core/ir/expr.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/support/error.h"

namespace strop {
namespace {

Expr make(ExprNode node) {
  constexpr int64_t kHeaviest = int64_t{1} << 60;
  node.weight = 1;
  for (const Expr& operand : node.operands) {
    node.weight = std::min(node.weight + operand->weight, kHeaviest);
  }
  return std::make_shared<const ExprNode>(std::move(node));
}

void expect(bool holds, std::string_view operation, const Expr& operand) {
  if (!holds) throw InternalError("{} cannot take a {}", operation, to_string(operand->type));
}

int64_t wrap(Type type, int64_t value) {
  if (type.is_bool()) return value != 0 ? 1 : 0;
  const int unused = 64 - type.bits;
  const uint64_t top = static_cast<uint64_t>(value) << unused;
  return type.is_signed() ? static_cast<int64_t>(top) >> unused
                          : static_cast<int64_t>(top >> unused);
}

Expr largest(Type type) {
  if (type.is_float()) return real_constant(type, std::numeric_limits<double>::infinity());
  return integer_constant(type, type.is_signed() ? INT64_MAX >> (64 - type.bits) : -1);
}

Expr smallest(Type type) {
  if (type.is_float()) return real_constant(type, -std::numeric_limits<double>::infinity());
  return integer_constant(type, type.is_signed() ? INT64_MIN >> (64 - type.bits) : 0);
}

/// Drops the operands that a constant condition rules out, as their loads may be out of bounds.
Expr fold_condition(const Expr& expr) {
  if (expr->op == Op::NonNegative && expr->indices[0].as_constant()) {
    return integer_constant(Type::boolean(), expr->indices[0].constant() >= 0 ? 1 : 0);
  }
  if (expr->operands.empty()) return expr;
  const Expr& first = expr->operands.front();
  const Expr& last = expr->operands.back();
  if (first->op != Op::Constant) {
    const bool neutral = last->op == Op::Constant && ((expr->op == Op::And && last->integer == 1) ||
                                                      (expr->op == Op::Or && last->integer == 0));
    return neutral ? first : expr;
  }
  const bool holds = first->integer != 0;
  switch (expr->op) {
    case Op::Not: return integer_constant(Type::boolean(), holds ? 0 : 1);
    case Op::And: return holds ? last : first;
    case Op::Or: return holds ? first : last;
    case Op::Select: return holds ? expr->operands[1] : last;
    default: return expr;
  }
}

}  // namespace

Expr real_constant(Type type, double value) {
  if (!type.is_float()) throw InternalError("a {} constant cannot be real", to_string(type));
  return make({.type = type, .real = type.bits == 32 ? static_cast<float>(value) : value});
}

Expr integer_constant(Type type, int64_t value) {
  if (!type.is_float()) return make({.type = type, .integer = wrap(type, value)});
  // Straight to the narrow type, so that it rounds once.
  return real_constant(type,
                       type.bits == 32 ? static_cast<float>(value) : static_cast<double>(value));
}

Expr index_value(Type type, Index index) {
  return make({.op = Op::IndexValue, .type = type, .indices = {std::move(index)}});
}

Expr non_negative(Index index) {
  return make({.op = Op::NonNegative, .type = Type::boolean(), .indices = {std::move(index)}});
}

Expr load(Type type, TensorId tensor, std::vector<Index> subscripts) {
  return make({.op = Op::Load, .type = type, .indices = std::move(subscripts), .tensor = tensor});
}

Expr cast(Type type, Expr value) {
  if (value->type == type) return value;
  return make({.op = Op::Cast, .type = type, .operands = {std::move(value)}});
}

Expr call(const Builtin& builtin, std::vector<Expr> arguments) {
  if (std::ssize(arguments) != builtin.arity) {
    throw InternalError("{} takes {} arguments", builtin.name, builtin.arity);
  }
  const Type type = arguments.front()->type;
  for (const Expr& argument : arguments) {
    expect(type.is_float() && argument->type == type, builtin.name, argument);
  }
  return make(
      {.op = Op::Call, .type = type, .operands = std::move(arguments), .builtin = &builtin});
}

Expr unary(Op op, Expr operand) {
  const Type type = operand->type;
  expect(op == (type.is_bool() ? Op::Not : Op::Neg), "this unary operation", operand);
  return make({.op = op, .type = type, .operands = {std::move(operand)}});
}

Expr binary(Op op, Expr left, Expr right) {
  const bool logical = op == Op::And || op == Op::Or;
  const bool compares = op >= Op::Equal && op <= Op::LessEqual;
  expect(op >= Op::Add && op <= Op::Or && left->type == right->type &&
             (!logical || left->type.is_bool()),
         "this binary operation", right);
  const Type type = compares ? Type::boolean() : left->type;
  return make({.op = op, .type = type, .operands = {std::move(left), std::move(right)}});
}

Expr select(Expr condition, Expr if_true, Expr if_false) {
  expect(condition->type.is_bool(), "a condition", condition);
  expect(if_true->type == if_false->type, "this select", if_false);
  const Type type = if_true->type;
  return make({.op = Op::Select,
               .type = type,
               .operands = {std::move(condition), std::move(if_true), std::move(if_false)}});
}

Expr identity(Op combine, Type type) {
  switch (combine) {
    case Op::Add: return integer_constant(type, 0);
    case Op::Mul: return integer_constant(type, 1);
    case Op::Min: return largest(type);
    case Op::Max: return smallest(type);
    default: throw InternalError("this operation has no identity");
  }
}

void visit(const Expr& expr, const std::function<void(const Expr&)>& visitor) {
  for (const Expr& operand : expr->operands) visit(operand, visitor);
  visitor(expr);
}

Expr rewrite(const Expr& expr, const std::function<Expr(const Expr&)>& rule) {
  std::vector<Expr> operands;
  operands.reserve(expr->operands.size());
  for (const Expr& operand : expr->operands) operands.push_back(rewrite(operand, rule));
  if (operands == expr->operands) return rule(expr);
  ExprNode node = *expr;
  node.operands = std::move(operands);
  return rule(make(std::move(node)));
}

Expr map_indices(const Expr& expr, const std::function<Index(const Index&)>& map) {
  return rewrite(expr, [&](const Expr& node) {
    if (node->indices.empty()) return fold_condition(node);
    ExprNode mapped = *node;
    for (Index& index : mapped.indices) index = map(index);
    return fold_condition(make(std::move(mapped)));
  });
}

Expr substitute(const Expr& expr, const Substitution& values) {
  return map_indices(expr, [&](const Index& index) { return substitute(index, values); });
}

bool same_element(const Expr& a, const Expr& b) {
  return a->tensor == b->tensor && a->indices == b->indices;
}

std::vector<Expr> loads(const Expr& expr) {
  std::vector<Expr> found;
  visit(expr, [&](const Expr& node) {
    const auto same = [&](const Expr& other) { return same_element(node, other); };
    if (node->op == Op::Load && std::ranges::none_of(found, same)) found.push_back(node);
  });
  return found;
}

bool uses(const Expr& expr, Var var) {
  return std::ranges::any_of(expr->indices, [&](const Index& index) { return index.uses(var); }) ||
         std::ranges::any_of(expr->operands, [&](const Expr& inner) { return uses(inner, var); });
}

}  // namespace strop
