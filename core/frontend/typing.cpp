#include "core/frontend/typing.h"

#include <algorithm>
#include <cmath>

#include "core/frontend/fixed_point.h"
#include "core/frontend/limits.h"
#include "core/ir/constant.h"
#include "core/ir/facts.h"
#include "core/support/plural.h"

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

bool is_fixed_by_sizes(const Value& value) {
  return value.index && (value.of_sizes || value.index->as_constant());
}

bool holds_indices(Type type) { return type == Type::int32() || type == Type::int64(); }

/// Where the two meet in a comparison or a choice.
Type meeting_type(const Value& a, const Value& b) {
  if (fixed_point::applies_to(a, b)) return fixed_point::common_type(a, b);
  return common_type(a.type(), b.type());
}

bool is_literal_that_fits(const Value& value, Type type) {
  if (value.literal) {
    const double converted = Number::float64(*value.literal).to(type).real();
    if (type.is_float()) return std::isfinite(converted) || !std::isfinite(*value.literal);
    return type.fraction != 0 && converted == *value.literal;
  }
  if (value.expr->op != Op::Constant || !value.type().is_integer()) return false;
  const Number number = *constant_value(value);
  constexpr Type kWide{Type::Kind::Int, Type::kMostBits};
  return number.to(type).to(kWide).raw() == number.raw();
}

Value call_builtin(const Builtin& builtin, const std::vector<Value>& arguments) {
  Type type = Type::float32();
  for (const Value& argument : arguments) type = common_type(type, argument.type());
  std::vector<Expr> converted;
  converted.reserve(arguments.size());
  for (const Value& argument : arguments) converted.push_back(convert(argument, type).expr);
  return {call(builtin, std::move(converted))};
}

/// For a built-in whose result is exact in the type of its arguments, as `fabs` is.
Value call_in_type(std::string_view name, const std::vector<Value>& arguments) {
  return convert(call_builtin(*find_builtin(name), arguments), arguments.front().type());
}

Value absolute(const Value& value) {
  const Type type = value.type();
  if (type.is_float()) return call_in_type("fabs", {value});
  if (!type.is_signed()) return value;
  if (!fixed_point::applies_to(value)) return arithmetic(Op::Max, value, negate(value));
  // The lowest value wraps to itself, which is right once it is read as unsigned.
  const Expr magnitude = binary(Op::Max, value.expr, unary(Op::Neg, value.expr));
  return {.expr = cast({Type::Kind::UInt, type.bits, type.fraction}, magnitude), .grows = true};
}

/// Zeros and NaN are their own sign.
Value sign(const Value& value) {
  const Type type = value.type();
  if (type.is_bool()) return value;
  if (type.is_float()) return call_in_type("sign", {value});
  if (fixed_point::applies_to(value)) {
    const Value zero = integer_literal(0);
    const auto as_bit = [](const Value& truth) { return convert(truth, {Type::Kind::UInt, 1}); };
    return arithmetic(Op::Sub, as_bit(compare(Op::Less, zero, value)),
                      as_bit(compare(Op::Less, value, zero)));
  }
  const Expr at_most_one = binary(Op::Min, value.expr, integer_constant(type, 1));
  return {type.is_signed() ? binary(Op::Max, at_most_one, integer_constant(type, -1))
                           : at_most_one};
}

/// Given a Div of signed fixed point. Flooring went one step too far if it made a negative result
/// out of an inexact one.
Expr truncated_quotient(const Expr& floored) {
  const Type type = floored->type;
  const Expr& dividend = floored->operands[0];
  const Expr& divisor = floored->operands[1];
  const Expr too_far = binary(Op::And, binary(Op::Less, floored, integer_constant(type, 0)),
                              binary(Op::NotEqual, binary(Op::Mul, floored, divisor), dividend));
  const Expr step = real_constant(type, std::ldexp(1.0, -type.fraction));
  return binary(Op::Add, floored, select(too_far, step, integer_constant(type, 0)));
}

/// Given a Mod of signed fixed point, whose result has the divisor's sign.
Expr truncated_remainder(const Expr& floored) {
  const Expr zero = integer_constant(floored->type, 0);
  const Expr& dividend = floored->operands[0];
  const Expr& divisor = floored->operands[1];
  const Expr signs_differ =
      binary(Op::NotEqual, binary(Op::Less, dividend, zero), binary(Op::Less, divisor, zero));
  const Expr too_far = binary(Op::And, signs_differ, binary(Op::NotEqual, floored, zero));
  return binary(Op::Sub, floored, select(too_far, divisor, zero));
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

Value typed_literal(const Number& number) {
  require_storable(number.type());
  if (!holds_indices(number.type())) return {constant_of(number)};
  return {.expr = constant_of(number), .index = Index(static_cast<int64_t>(number.raw()))};
}

std::optional<Number> constant_value(const Value& value) {
  if (const std::optional<Number> number = strop::constant_value(value.expr)) return number;
  const std::optional<int64_t> index = value.index ? value.index->as_constant() : std::nullopt;
  return index ? std::optional(Number::int64(*index).to(value.type())) : std::nullopt;
}

Value variable(Var var) { return {.expr = index_value(Type::int32(), var), .index = Index(var)}; }

Value size(const Index& extent) {
  return {.expr = index_value(Type::int32(), extent), .index = extent, .of_sizes = true};
}

Value wide_index(const Index& index) {
  return {.expr = index_value(Type::int64(), index), .index = index};
}

Type common_type(Type a, Type b) {
  if (a.is_float() != b.is_float()) return a.is_float() ? a : b;
  if (a.is_float()) {
    if (a.bits == b.bits) return a == b ? a : Type::float32();
    return a.bits > b.bits ? a : b;
  }
  if (!is_c_type(a) || !is_c_type(b)) return fixed_point::common_type(a, b);
  if (a.is_bool() || b.is_bool()) return a.is_bool() ? b : a;
  return {a.kind == b.kind ? a.kind : Type::Kind::Int, std::max(a.bits, b.bits)};
}

Type arithmetic_type(Type type) { return type.is_bool() ? Type::int32() : type; }

void require_storable(Type type) {
  if (type.is_fixed() && type.bits > Type::kMostStoredBits) {
    throw TypeError(fmt::format("{} has {} bits, and a tensor holds at most {}", to_string(type),
                                type.bits, Type::kMostStoredBits),
                    "use a narrower type, or cast to one");
  }
  if (parse_type(to_string(type)) != type) {
    throw TypeError(fmt::format("there is no type {}", to_string(type)),
                    "fixed point has 1 to 64 bits, of which from none to all are the fraction");
  }
}

void require_foldable(Op combine, Type type) {
  if (combine != Op::Mul || type.fraction == 0) return;
  throw TypeError(
      fmt::format("a product of many {} values would depend on their order", to_string(type)),
      "cast them to a float first");
}

bool fits(const Value& value, Type type) {
  const Type given = value.type();
  const bool exact = fixed_point::applies_to(value) || !is_c_type(type);
  const bool widens = exact && !given.is_float() && !type.is_float()
                          ? fixed_point::includes(type, given)
                          : common_type(given, type) == type;
  return widens || is_literal_that_fits(value, type);
}

Value convert(const Value& value, Type type) {
  if (value.literal && !type.is_integer() && !type.is_bool()) {
    return {real_constant(type, *value.literal)};
  }
  // The count of a large tensor's elements must not wrap before a sum is divided by it.
  if (value.of_sizes && value.index && (type.is_float() || type.bits >= 64)) {
    const std::optional<int64_t> count = value.index->as_constant();
    return convert(count ? typed_literal(Number::int64(*count)) : wide_index(*value.index), type);
  }
  const bool folds = value.expr->op == Op::Constant && type.bits <= Type::kMostStoredBits;
  return {.expr = folds ? constant_of(constant_value(value)->to(type)) : cast(type, value.expr),
          .index = holds_indices(type) ? value.index : std::nullopt};
}

Value explicit_cast(const Value& value, Type type) {
  if (!value.index) return convert(value, type);
  if (value.of_sizes && type.is_float()) return convert(value, type);
  if (value.index->as_var() && value.expr->op == Op::IndexValue) {
    return convert(type.bits >= 64 ? wide_index(*value.index) : value, type);
  }
  if (type.bits >= value.type().bits) return convert(value, type);
  const std::optional<Number> number = constant_value(value);
  return number ? typed_literal(number->to(type)) : convert({value.expr}, type);
}

Value negate(const Value& value) {
  if (value.literal) return real_literal(-*value.literal);
  if (fixed_point::applies_to(value)) return fixed_point::negate(value);
  if (value.expr->op == Op::Constant && value.index) {
    const Value as_written = integer_literal(value.index->constant());
    if (as_written.type() == value.type()) return integer_literal(-value.index->constant());
  }
  return {.expr = unary(Op::Neg, convert(value, arithmetic_type(value.type())).expr),
          .index = index_form(Op::Sub, integer_literal(0), value),
          .of_sizes = value.of_sizes};
}

Value arithmetic(Op op, const Value& left, const Value& right) {
  if (fixed_point::applies_to(left, right)) return fixed_point::arithmetic(op, left, right);
  const Type common = common_type(left.type(), right.type());
  if (common.is_bool() && (op == Op::Min || op == Op::Max)) {
    return {binary(op == Op::Min ? Op::And : Op::Or, left.expr, right.expr)};
  }
  const Type type = arithmetic_type(common);
  return {.expr = binary(op, convert(left, type).expr, convert(right, type).expr),
          .index = index_form(op, left, right),
          .of_sizes = (left.of_sizes || right.of_sizes) && is_fixed_by_sizes(left) &&
                      is_fixed_by_sizes(right)};
}

Value truncating(Op op, const Value& left, const Value& right) {
  Value floored = arithmetic(op, left, right);
  const Type type = floored.type();
  if (type.is_float()) {
    if (op == Op::Div) return call_in_type("trunc", {floored});
    return call_in_type("fmod", {convert(left, type), convert(right, type)});
  }
  if (!type.is_signed()) return floored;
  if (op == Op::Mod) return {.expr = truncated_remainder(floored.expr), .grows = floored.grows};
  const Expr division = floored.grows ? fixed_point::division(left, right) : floored.expr;
  return {.expr = cast(type, truncated_quotient(division)), .grows = floored.grows};
}

Value compare(Op op, const Value& left, const Value& right) {
  if (const auto difference = index_form(Op::Sub, left, right)) {
    if (left.index->as_constant() && right.index->as_constant()) {
      // Constants alone wrap, as the same numbers would if they were read from memory.
      const bool holds = fold_comparison(op, *constant_value(left), *constant_value(right));
      return {non_negative(holds ? 0 : -1)};
    }
    return {compare_with_zero(op, *difference)};
  }
  const Type type = arithmetic_type(meeting_type(left, right));
  return {binary(op, convert(left, type).expr, convert(right, type).expr)};
}

Expr condition(const Value& value) {
  if (value.type().is_bool()) return value.expr;
  throw TypeError(fmt::format("a condition must be bool, and this is {}", to_string(value.type())),
                  "compare it, as in `x != 0`");
}

Value choose(const Expr& condition, const Value& if_true, const Value& if_false) {
  const Type type = meeting_type(if_true, if_false);
  return {.expr = select(condition, convert(if_true, type).expr, convert(if_false, type).expr),
          .grows = fixed_point::applies_to(if_true, if_false)};
}

bool is_function(std::string_view name) { return arity_of(name).has_value(); }

Value apply_function(std::string_view name, const std::vector<Value>& arguments) {
  const int arity = arity_of(name).value();
  if (std::ssize(arguments) != arity) {
    const std::string_view example = std::string_view("x, y, z").substr(0, (3 * arity) - 2);
    throw TypeError(fmt::format("`{}` takes {}, not {}", name, format_count(arity, "argument"),
                                arguments.size()),
                    fmt::format("call it as `{}({})`", name, example));
  }
  if (name == "abs") return absolute(arguments[0]);
  if (name == "sign") return sign(arguments[0]);
  if (name == "min") return arithmetic(Op::Min, arguments[0], arguments[1]);
  if (name == "max") return arithmetic(Op::Max, arguments[0], arguments[1]);
  return call_builtin(*find_builtin(name), arguments);
}

}  // namespace strop::typing
