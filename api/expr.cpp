#include "strop/expr.h"

#include <ostream>

#include "api/front_end.h"
#include "api/language.h"

namespace strop::dsl {
namespace {

using api::Language;

Expr constant(const typing::Value& value) { return Language::expr(builder::literal(value)); }

Expr infix(std::string_view symbol, const Operand& a, const Operand& b) {
  return api::building(a.where, [&] {
    return Language::expr(builder::infix(symbol, Language::value(a), Language::value(b)));
  });
}

Expr choice(const builder::Value& value, Where where) {
  return Language::expr(builder::Builder::with_guard(value, api::place_of(where)));
}

Expr logical(std::string_view symbol, const Operand& a, const Operand& b) {
  return api::building(a.where, [&] {
    return choice(builder::infix(symbol, Language::value(a), Language::value(b)), a.where);
  });
}

template <typename... Rest>
Expr call(std::string_view name, const Operand& first, const Rest&... rest) {
  return detail::call_builtin(name, {first.expr, rest.expr...}, first.where);
}

}  // namespace

Expr detail::call_builtin(std::string_view name, const std::vector<Expr>& arguments, Where where) {
  return api::building(where, [&] {
    return Language::expr(builder::apply_function(name, Language::values(arguments, where)));
  });
}

Expr Expr::literal(bool number) { return constant(typing::typed_literal(Number::boolean(number))); }
Expr Expr::literal(int64_t number) {
  // An index can be negated, so none is the lowest int64.
  if (number == INT64_MIN) return constant({integer_constant(strop::Type::int64(), number)});
  return constant(typing::integer_literal(number));
}
Expr Expr::literal(uint64_t number) {
  if (number <= INT64_MAX) return literal(static_cast<int64_t>(number));
  return constant(typing::typed_literal(Number::uint64(number)));
}
Expr Expr::literal(double number) { return constant(typing::real_literal(number)); }

Expr::Expr(const Local& variable, Where where)
    : Expr(Language::tensor_of(variable)(Indices(), where)) {}

Type Expr::type(Where where) const {
  return api::to_public(Language::inspected(*this, where).type());
}

Expr::Kind Expr::kind(Where where) const {
  switch (Language::inspected(*this, where).spelling->kind) {
    case builder::Spelling::Kind::Constant: return Kind::Constant;
    case builder::Spelling::Kind::Variable: return Kind::Variable;
    case builder::Spelling::Kind::Read: return Kind::Read;
    case builder::Spelling::Kind::Call: return Kind::Call;
    case builder::Spelling::Kind::Reduction: break;
  }
  return Kind::Reduction;
}

std::string Expr::name(Where where) const {
  return Language::inspected(*this, where).spelling->name;
}

std::vector<Expr> Expr::operands(Where where) const {
  std::vector<Expr> parts;
  for (const builder::Value& operand : Language::inspected(*this, where).spelling->operands) {
    parts.push_back(Language::unusable(operand, "what `operands` gives is only to be looked at"));
  }
  return parts;
}

bool Expr::same_as(const Expr& other, Where where) const {
  return builder::same_value(Language::inspected(*this, where), Language::inspected(other, where));
}

int64_t to_integer(const Operand& value) {
  return api::building(value.where, [&] {
    return builder::to_integer(Language::inspected(value.expr, value.where));
  });
}

std::vector<int64_t> to_integers(const Shape& shape, Where where) {
  std::vector<int64_t> extents;
  for (const Expr& extent : shape) extents.push_back(to_integer({extent, where}));
  return extents;
}

std::string to_string(const Expr& expr, Where where) {
  return builder::to_string(Language::inspected(expr, where));
}

std::ostream& operator<<(std::ostream& stream, const Expr& expr) {
  return stream << (Language::has_value(expr) ? to_string(expr) : "(no value)");
}

Expr operator+(const Operand& a, const Operand& b) { return infix("+", a, b); }
Expr operator-(const Operand& a, const Operand& b) { return infix("-", a, b); }
Expr operator*(const Operand& a, const Operand& b) { return infix("*", a, b); }
Expr operator/(const Operand& a, const Operand& b) { return infix("/", a, b); }
Expr operator%(const Operand& a, const Operand& b) { return infix("%", a, b); }
Expr operator==(const Operand& a, const Operand& b) { return infix("==", a, b); }
Expr operator!=(const Operand& a, const Operand& b) { return infix("!=", a, b); }
Expr operator<(const Operand& a, const Operand& b) { return infix("<", a, b); }
Expr operator<=(const Operand& a, const Operand& b) { return infix("<=", a, b); }
Expr operator>(const Operand& a, const Operand& b) { return infix(">", a, b); }
Expr operator>=(const Operand& a, const Operand& b) { return infix(">=", a, b); }
Expr operator&&(const Operand& a, const Operand& b) { return logical("&&", a, b); }
Expr operator||(const Operand& a, const Operand& b) { return logical("||", a, b); }

Expr operator-(const Operand& a) {
  return api::building(a.where,
                       [&] { return Language::expr(builder::negate(Language::value(a))); });
}

Expr operator!(const Operand& a) {
  return api::building(a.where,
                       [&] { return Language::expr(builder::logical_not(Language::value(a))); });
}

Expr select(const Operand& condition, const Operand& if_true, const Operand& if_false) {
  return api::building(condition.where, [&] {
    return choice(builder::choose(Language::value(condition), Language::value(if_true),
                                  Language::value(if_false)),
                  condition.where);
  });
}

Expr cast(Type type, const Operand& value) {
  return api::building(value.where, [&] {
    return Language::expr(builder::convert(Language::value(value), api::to_internal(type)));
  });
}

Expr min_value(Type type, Where where) {
  return api::building(where, [&] {
    return constant(typing::typed_literal(Number::lowest(api::to_internal(type))));
  });
}

Expr max_value(Type type, Where where) {
  return api::building(where, [&] {
    return constant(typing::typed_literal(Number::highest(api::to_internal(type))));
  });
}

Expr truncdiv(const Operand& a, const Operand& b) { return call("truncdiv", a, b); }
Expr truncmod(const Operand& a, const Operand& b) { return call("truncmod", a, b); }

Expr abs(const Operand& x) { return call("abs", x); }
Expr sign(const Operand& x) { return call("sign", x); }
Expr round(const Operand& x) { return call("round", x); }
Expr round_away(const Operand& x) { return call("round_away", x); }
Expr rsqrt(const Operand& x) { return call("rsqrt", x); }
Expr sigmoid(const Operand& x) { return call("sigmoid", x); }
Expr tf32(const Operand& x) { return call("tf32", x); }
Expr acos(const Operand& x) { return call("acos", x); }
Expr acosh(const Operand& x) { return call("acosh", x); }
Expr asin(const Operand& x) { return call("asin", x); }
Expr asinh(const Operand& x) { return call("asinh", x); }
Expr atan(const Operand& x) { return call("atan", x); }
Expr atanh(const Operand& x) { return call("atanh", x); }
Expr cbrt(const Operand& x) { return call("cbrt", x); }
Expr ceil(const Operand& x) { return call("ceil", x); }
Expr cos(const Operand& x) { return call("cos", x); }
Expr cosh(const Operand& x) { return call("cosh", x); }
Expr erf(const Operand& x) { return call("erf", x); }
Expr erfc(const Operand& x) { return call("erfc", x); }
Expr exp(const Operand& x) { return call("exp", x); }
Expr exp10(const Operand& x) { return call("exp10", x); }
Expr exp2(const Operand& x) { return call("exp2", x); }
Expr expm1(const Operand& x) { return call("expm1", x); }
Expr fabs(const Operand& x) { return call("fabs", x); }
Expr floor(const Operand& x) { return call("floor", x); }
Expr lgamma(const Operand& x) { return call("lgamma", x); }
Expr log(const Operand& x) { return call("log", x); }
Expr log10(const Operand& x) { return call("log10", x); }
Expr log1p(const Operand& x) { return call("log1p", x); }
Expr log2(const Operand& x) { return call("log2", x); }
Expr rint(const Operand& x) { return call("rint", x); }
Expr sin(const Operand& x) { return call("sin", x); }
Expr sinh(const Operand& x) { return call("sinh", x); }
Expr sqrt(const Operand& x) { return call("sqrt", x); }
Expr tan(const Operand& x) { return call("tan", x); }
Expr tanh(const Operand& x) { return call("tanh", x); }
Expr tgamma(const Operand& x) { return call("tgamma", x); }
Expr trunc(const Operand& x) { return call("trunc", x); }
Expr min(const Operand& x, const Operand& y) { return call("min", x, y); }
Expr max(const Operand& x, const Operand& y) { return call("max", x, y); }
Expr atan2(const Operand& x, const Operand& y) { return call("atan2", x, y); }
Expr copysign(const Operand& x, const Operand& y) { return call("copysign", x, y); }
Expr fdim(const Operand& x, const Operand& y) { return call("fdim", x, y); }
Expr fmax(const Operand& x, const Operand& y) { return call("fmax", x, y); }
Expr fmin(const Operand& x, const Operand& y) { return call("fmin", x, y); }
Expr fmod(const Operand& x, const Operand& y) { return call("fmod", x, y); }
Expr hypot(const Operand& x, const Operand& y) { return call("hypot", x, y); }
Expr nextafter(const Operand& x, const Operand& y) { return call("nextafter", x, y); }
Expr pow(const Operand& x, const Operand& y) { return call("pow", x, y); }
Expr remainder(const Operand& x, const Operand& y) { return call("remainder", x, y); }
Expr fma(const Operand& x, const Operand& y, const Operand& z) { return call("fma", x, y, z); }

}  // namespace strop::dsl
