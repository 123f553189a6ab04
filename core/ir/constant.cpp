#include "core/ir/constant.h"

#include <array>
#include <cmath>
#include <vector>

#include "core/support/error.h"

namespace strop {
namespace {

UInt128 floored_quotient(Type type, Int128 a, Int128 b) {
  if (b == 0) return 0;
  if (!type.is_signed()) return static_cast<UInt128>(a) / static_cast<UInt128>(b);
  if (b == -1) return -static_cast<UInt128>(a);  // The lowest value would trap.
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

UInt128 wrapping_result(Op op, Type type, Int128 a, Int128 b) {
  const auto left = static_cast<UInt128>(a);
  const auto right = static_cast<UInt128>(b);
  switch (op) {
    case Op::Add: return left + right;
    case Op::Sub: return left - right;
    case Op::Mul: return left * right;
    case Op::Div: return floored_quotient(type, a, b);
    case Op::Mod: return b == 0 ? 0 : left - (floored_quotient(type, a, b) * right);
    default: throw InternalError("this operation is not arithmetic");
  }
}

/// A double has over twice the digits of any narrower float, so rounding twice does no harm.
double real_result(Op op, double a, double b) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return a / b;
    case Op::Mod: {
      const double rest = std::fmod(a, b);
      return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    }
    default: throw InternalError("this operation is not arithmetic");
  }
}

bool is_less(const Number& a, const Number& b) {
  if (a.type().is_float()) return a.real() < b.real();
  if (a.type().is_signed()) return a.raw() < b.raw();
  return static_cast<UInt128>(a.raw()) < static_cast<UInt128>(b.raw());
}

Number negated(const Number& number) {
  const Type type = number.type();
  if (type.is_float()) return Number::float64(-number.real()).to(type);
  return fold_arithmetic(Op::Sub, Number::from_raw(type, 0), number);
}

Number called(const ExprNode& node, const std::vector<Number>& arguments) {
  std::array<double, 3> reals{};
  for (size_t i = 0; i < arguments.size(); ++i) reals.at(i) = arguments[i].real();
  return Number::float64(node.builtin->reference(reals[0], reals[1], reals[2])).to(node.type);
}

std::optional<Number> fold_node(const ExprNode& node, const std::vector<Number>& operands) {
  const std::optional<int64_t> index =
      node.indices.empty() ? std::nullopt : node.indices[0].as_constant();
  switch (node.op) {
    case Op::Constant:
      return node.type.is_float() ? Number::float64(node.real).to(node.type)
                                  : Number::from_raw(node.type, node.integer);
    case Op::IndexValue:
      return index ? std::optional(Number::int64(*index).to(node.type)) : std::nullopt;
    case Op::NonNegative: return index ? std::optional(Number::boolean(*index >= 0)) : std::nullopt;
    case Op::Cast: return operands[0].to(node.type);
    case Op::Call: return called(node, operands);
    case Op::Neg: return negated(operands[0]);
    case Op::Not: return Number::boolean(operands[0].raw() == 0);
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Mod:
    case Op::Min:
    case Op::Max: return fold_arithmetic(node.op, operands[0], operands[1]);
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual: return Number::boolean(fold_comparison(node.op, operands[0], operands[1]));
    case Op::And: return operands[operands[0].raw() != 0 ? 1 : 0];
    case Op::Or: return operands[operands[0].raw() != 0 ? 0 : 1];
    case Op::Select: return operands[operands[0].raw() != 0 ? 1 : 2];
    default: return std::nullopt;
  }
}

}  // namespace

Expr constant_of(const Number& number) {
  const Type type = number.type();
  if (type.is_float()) return real_constant(type, number.real());
  return raw_constant(type, static_cast<int64_t>(number.raw()));
}

std::optional<Number> constant_value(const Expr& expr) {
  std::vector<Number> operands;
  for (const Expr& operand : expr->operands) {
    const std::optional<Number> value = constant_value(operand);
    if (!value) return std::nullopt;
    operands.push_back(*value);
  }
  return fold_node(*expr, operands);
}

Number fold_arithmetic(Op op, const Number& left, const Number& right) {
  Type type = left.type();
  if (op == Op::Min || op == Op::Max) {
    const bool left_wins = op == Op::Min ? is_less(left, right) : is_less(right, left);
    return left_wins || (type.is_float() && std::isnan(left.real())) ? left : right;
  }
  if (type.is_float()) return Number::float64(real_result(op, left.real(), right.real())).to(type);
  if (op == Op::Mul) type.fraction += right.type().fraction;
  if (op == Op::Div) type.fraction -= right.type().fraction;
  return Number::from_raw(type,
                          static_cast<Int128>(wrapping_result(op, type, left.raw(), right.raw())));
}

bool fold_comparison(Op op, const Number& left, const Number& right) {
  const bool equal =
      left.type().is_float() ? left.real() == right.real() : left.raw() == right.raw();
  switch (op) {
    case Op::Equal: return equal;
    case Op::NotEqual: return !equal;
    case Op::Less: return is_less(left, right);
    case Op::LessEqual: return equal || is_less(left, right);
    default: throw InternalError("this operation is not a comparison");
  }
}

}  // namespace strop
