#include "core/frontend/typing.h"

#include <algorithm>

#include "core/frontend/limits.h"

namespace strop::typing {
namespace {

/// Index division wants a divisor that is not negative, and gives 0 for a zero one. So one part of
/// the sum serves each sign, and a constant divisor folds the other away.
Index divide(Op op, const Index& dividend, const Index& divisor) {
  const Index positive = max(divisor, 0);
  const Index negative = max(-divisor, 0);
  return op == Op::Div ? floor_div(dividend, positive) + floor_div(-dividend, negative)
                       : floor_mod(dividend, positive) - floor_mod(-dividend, negative);
}

Index apply_to_indices(Op op, const Index& left, const Index& right) {
  switch (op) {
    case Op::Add: return left + right;
    case Op::Sub: return left - right;
    case Op::Mul: return left * right;
    case Op::Min: return min(left, right);
    case Op::Max: return max(left, right);
    default: return divide(op, left, right);
  }
}

/// Empty if it would outgrow what an Index may hold. The value is then still good as data.
std::optional<Index> index_form(Op op, const Value& left, const Value& right) {
  if (!left.index || !right.index) return std::nullopt;
  if (op == Op::Mul && count_atoms(*left.index) * count_atoms(*right.index) > kMaxIndexAtoms) {
    return std::nullopt;
  }
  try {
    Index result = apply_to_indices(op, *left.index, *right.index);
    if (count_atoms(result) > kMaxIndexAtoms) return std::nullopt;
    return result;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// `difference op 0`.
Expr compare_with_zero(Op op, const Index& difference) {
  switch (op) {
    case Op::Less: return non_negative(-difference - 1);
    case Op::LessEqual: return non_negative(-difference);
    case Op::Equal: return binary(Op::And, non_negative(difference), non_negative(-difference));
    default: return binary(Op::Or, non_negative(difference - 1), non_negative(-difference - 1));
  }
}

Value absolute(const Value& value) {
  if (value.type().is_float()) return {call(*find_builtin("fabs"), {value.expr})};
  return value.type().is_signed() ? arithmetic(Op::Max, value, negate(value)) : value;
}

/// Zeros and NaN are their own sign.
Value sign(const Value& value) {
  const auto constant = [&](int64_t number) { return integer_constant(value.type(), number); };
  if (value.type().is_bool()) return value;
  if (value.type().is_integer()) {
    const Expr at_most_one = binary(Op::Min, value.expr, constant(1));
    return {value.type().is_signed() ? binary(Op::Max, at_most_one, constant(-1)) : at_most_one};
  }
  return {select(binary(Op::Less, constant(0), value.expr), constant(1),
                 select(binary(Op::Less, value.expr, constant(0)), constant(-1), value.expr))};
}

Value call_builtin(const Builtin& builtin, const std::vector<Value>& arguments) {
  Type type = Type::float32();
  for (const Value& argument : arguments) type = common_type(type, argument.type());
  std::vector<Expr> converted;
  converted.reserve(arguments.size());
  for (const Value& argument : arguments) converted.push_back(convert(argument, type).expr);
  return {call(builtin, std::move(converted))};
}

std::optional<int> arity_of(std::string_view name) {
  if (name == "abs" || name == "sign") return 1;
  if (name == "min" || name == "max") return 2;
  const Builtin* builtin = find_builtin(name);
  return builtin != nullptr ? std::optional(builtin->arity) : std::nullopt;
}

}  // namespace

Value integer_literal(int64_t value) {
  const Type type = std::in_range<int32_t>(value) ? Type::int32() : Type::int64();
  return {.expr = integer_constant(type, value), .index = Index(value)};
}

Value real_literal(double value) {
  return {.expr = real_constant(Type::float32(), value), .literal = value};
}

Value variable(Var var) { return {.expr = index_value(Type::int32(), var), .index = Index(var)}; }

Type common_type(Type a, Type b) {
  if (a.is_bool() || b.is_bool()) return a.is_bool() ? b : a;
  if (a.is_float() != b.is_float()) return a.is_float() ? a : b;
  return {a.kind == b.kind ? a.kind : Type::Kind::Int, std::max(a.bits, b.bits)};
}

Type arithmetic_type(Type type) { return type.is_bool() ? Type::int32() : type; }

bool fits(const Value& value, Type type) {
  if (common_type(value.type(), type) == type) return true;
  if (value.expr->op != Op::Constant || !value.type().is_signed()) return false;
  const int64_t number = value.expr->integer;
  return (type.is_signed() || number >= 0) && integer_constant(type, number)->integer == number;
}

Value convert(const Value& value, Type type) {
  if (value.literal && type.is_float()) return {real_constant(type, *value.literal)};
  const bool keeps_index = type.is_signed() && type.bits >= 32;
  const bool folds = value.expr->op == Op::Constant && value.type().is_signed();
  return {.expr = folds ? integer_constant(type, value.expr->integer) : cast(type, value.expr),
          .index = keeps_index ? value.index : std::nullopt};
}

Value negate(const Value& value) {
  if (value.literal) return real_literal(-*value.literal);
  if (value.expr->op == Op::Constant && value.index) {
    const Value as_written = integer_literal(value.index->constant());
    if (as_written.type() == value.type()) return integer_literal(-value.index->constant());
  }
  return {.expr = unary(Op::Neg, convert(value, arithmetic_type(value.type())).expr),
          .index = index_form(Op::Sub, integer_literal(0), value)};
}

Value arithmetic(Op op, const Value& left, const Value& right) {
  const Type common = common_type(left.type(), right.type());
  if (common.is_bool() && (op == Op::Min || op == Op::Max)) {
    return {binary(op == Op::Min ? Op::And : Op::Or, left.expr, right.expr)};
  }
  const Type type = arithmetic_type(common);
  return {.expr = binary(op, convert(left, type).expr, convert(right, type).expr),
          .index = index_form(op, left, right)};
}

Value compare(Op op, const Value& left, const Value& right) {
  if (const auto difference = index_form(Op::Sub, left, right)) {
    return {compare_with_zero(op, *difference)};
  }
  const Type type = arithmetic_type(common_type(left.type(), right.type()));
  return {binary(op, convert(left, type).expr, convert(right, type).expr)};
}

Expr condition(const Value& value) {
  if (value.type().is_bool()) return value.expr;
  throw TypeError(fmt::format("a condition must be bool, and this is {}", to_string(value.type())),
                  "compare it, as in `x != 0`");
}

Value choose(const Expr& condition, const Value& if_true, const Value& if_false) {
  const Type type = common_type(if_true.type(), if_false.type());
  return {select(condition, convert(if_true, type).expr, convert(if_false, type).expr)};
}

bool is_function(std::string_view name) { return arity_of(name).has_value(); }

Value apply_function(std::string_view name, const std::vector<Value>& arguments) {
  const int arity = arity_of(name).value();
  if (std::ssize(arguments) != arity) {
    const std::string_view example = std::string_view("x, y, z").substr(0, (3 * arity) - 2);
    throw TypeError(fmt::format("`{}` takes {} argument{}, not {}", name, arity,
                                arity == 1 ? "" : "s", arguments.size()),
                    fmt::format("call it as `{}({})`", name, example));
  }
  if (name == "abs") return absolute(arguments[0]);
  if (name == "sign") return sign(arguments[0]);
  if (name == "min") return arithmetic(Op::Min, arguments[0], arguments[1]);
  if (name == "max") return arithmetic(Op::Max, arguments[0], arguments[1]);
  return call_builtin(*find_builtin(name), arguments);
}

int64_t count_atoms(const Index& index) {
  int64_t count = 0;
  for (const auto& [atom, coefficient] : index.terms()) {
    count += atom.is_variable() ? 1 : 1 + count_atoms(atom.left()) + count_atoms(atom.right());
  }
  return count;
}

}  // namespace strop::typing
