#include "core/ir/expr.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/ir/constant.h"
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

/// A constant holds 64 bits. Of a wider type, the cast is left to the kernel.
Expr converted_constant(Type type, const Number& number) {
  if (type.bits > Type::kMostStoredBits) return cast(type, constant_of(number));
  const Number converted = number.to(type);
  if (type.is_float()) return make({.type = type, .real = converted.real()});
  return make({.type = type, .integer = static_cast<int64_t>(converted.raw())});
}

/// Empty if `binary` cannot take operands of those types.
std::optional<Type> result_type(Op op, Type left, Type right) {
  if (left.kind != right.kind || left.bits != right.bits) return std::nullopt;
  if (op == Op::Mul || op == Op::Div) {
    left.fraction += op == Op::Mul ? right.fraction : -right.fraction;
    return left.fraction >= 0 && left.fraction <= left.bits ? std::optional(left) : std::nullopt;
  }
  const bool logical = op == Op::And || op == Op::Or;
  if (op < Op::Add || op > Op::Or || left != right || (logical && !left.is_bool())) {
    return std::nullopt;
  }
  return op >= Op::Equal ? Type::boolean() : left;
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
  return converted_constant(type, Number::float64(value));
}

Expr integer_constant(Type type, int64_t value) {
  return converted_constant(type, Number::int64(value));
}

Expr raw_constant(Type type, int64_t raw) {
  if (type.bits > Type::kMostStoredBits) {
    throw InternalError("a {} constant cannot be raw", to_string(type));
  }
  return converted_constant(type, Number::from_raw(type, raw));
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

Expr gather(Type type, TensorId tensor, std::vector<Expr> subscripts) {
  for (const Expr& each : subscripts) expect(each->type == Type::int64(), "a subscript", each);
  return make(
      {.op = Op::Gather, .type = type, .operands = std::move(subscripts), .tensor = tensor});
}

Expr fault(Type type) { return make({.op = Op::Fault, .type = type}); }

Expr argument(Type type, int64_t position) {
  return make({.op = Op::Argument, .type = type, .integer = position});
}

Expr cast(Type type, Expr value) {
  if (value->type == type) return value;
  return make({.op = Op::Cast, .type = type, .operands = {std::move(value)}});
}

Expr scale(Type type, Expr value, int exponent) {
  if (exponent == 0) return cast(type, std::move(value));
  const Type from = value->type;
  expect(type.fraction == 0 && from.fraction == 0 && (type.is_fixed() || from.is_fixed()),
         "scaling", value);
  return make({.op = Op::Scale, .type = type, .operands = {std::move(value)}, .integer = exponent});
}

Expr call(const Builtin& builtin, std::vector<Expr> arguments) {
  if (std::ssize(arguments) != builtin.arity) {
    throw InternalError("{} takes {} arguments", builtin.name, builtin.arity);
  }
  const Type type = arguments.front()->type;
  for (const Expr& argument : arguments) {
    expect(type.is_float() && type.bits >= 32 && argument->type == type, builtin.name, argument);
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
  const std::optional<Type> type = result_type(op, left->type, right->type);
  if (!type) {
    throw InternalError("this binary operation cannot take a {} and a {}", to_string(left->type),
                        to_string(right->type));
  }
  return make({.op = op, .type = *type, .operands = {std::move(left), std::move(right)}});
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
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  switch (combine) {
    case Op::Add: return integer_constant(type, 0);
    case Op::Mul: return integer_constant(type, 1);
    case Op::Min: return real_constant(type, kInfinity);
    case Op::Max: return real_constant(type, type.is_bool() ? 0 : -kInfinity);
    default: throw InternalError("this operation has no identity");
  }
}

void visit(const Expr& expr, const std::function<void(const Expr&)>& visitor) {
  for (const Expr& operand : expr->operands) visit(operand, visitor);
  visitor(expr);
}

bool any_node(const Expr& expr, const std::function<bool(const Expr&)>& test) {
  return test(expr) || std::ranges::any_of(expr->operands, [&](const Expr& operand) {
           return any_node(operand, test);
         });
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

std::optional<Index> as_index(const Expr& expr) {
  if (expr->op != Op::IndexValue || expr->type != Type::int64()) return std::nullopt;
  return expr->indices[0];
}

bool same_element(const Expr& a, const Expr& b) {
  return a->tensor == b->tensor && a->indices == b->indices;
}

std::vector<Expr> loads(const std::vector<Expr>& exprs) {
  std::vector<Expr> found;
  for (const Expr& expr : exprs) {
    visit(expr, [&](const Expr& node) {
      const auto same = [&](const Expr& other) { return same_element(node, other); };
      if (node->op == Op::Load && std::ranges::none_of(found, same)) found.push_back(node);
    });
  }
  return found;
}

bool uses(const Expr& expr, Var var) {
  return std::ranges::any_of(expr->indices, [&](const Index& index) { return index.uses(var); }) ||
         std::ranges::any_of(expr->operands, [&](const Expr& inner) { return uses(inner, var); });
}

bool reads(const Expr& expr, TensorId tensor) {
  return any_node(expr,
                  [&](const Expr& node) { return is_access(node) && node->tensor == tensor; });
}

}  // namespace strop
