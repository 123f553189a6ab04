#include "core/builder/value.h"

#include <algorithm>
#include <utility>

#include "core/frontend/characters.h"
#include "core/frontend/limits.h"
#include "core/frontend/operators.h"

namespace strop::builder {
namespace {

using Kind = Spelling::Kind;

Value call(std::string_view name, std::vector<Value> operands,
           const std::function<typing::Value()>& rule) {
  return derive({Kind::Call, std::string(name), std::move(operands)}, rule);
}

void check_limits(const Value& value) {
  constexpr std::string_view kHint = "put a part of it in a `compute` or a `local`";
  if (value.depth > kMaxDepth) {
    throw InputError("this is deeper than the limit of {} operations: {}", kMaxDepth, kHint);
  }
  if (value.typed.expr->weight > kMaxWeight) {
    throw InputError("written out, this is past the limit of {} operations: {}", kMaxWeight, kHint);
  }
}

std::string digits(const typing::Value& constant) {
  if (constant.literal) return fmt::format("{}", *constant.literal);
  const Number number = typing::constant_value(constant).value();
  if (number.type().is_bool()) return number.raw() != 0 ? "true" : "false";
  return number.type().is_integer() ? fmt::format("{}", number.raw())
                                    : fmt::format("{}", number.real());
}

bool is_operator(const Spelling& spelling) {
  return spelling.kind == Kind::Call && !notation::is_letter(spelling.name.front());
}

/// Stops soon after `text` is `longest`: a part that is shared may be written out very often.
void spell(const Value& value, size_t longest, std::string& text) {
  if (text.size() > longest) return;
  const auto& [kind, name, operands] = *value.spelling;
  if (is_operator(*value.spelling)) {
    for (const Value& operand : operands) {
      if (&operand == &operands.back()) text += operands.size() == 1 ? name : " " + name + " ";
      const bool brackets = is_operator(*operand.spelling);
      if (brackets) text += '(';
      spell(operand, longest, text);
      if (brackets) text += ')';
    }
    return;
  }
  text += name;
  if (operands.empty()) return;
  for (const Value& operand : operands) {
    text += &operand == &operands.front() ? "(" : ", ";
    spell(operand, longest, text);
  }
  text += ')';
}

std::string abridged(const Value& value, size_t longest) {
  std::string text;
  spell(value, longest, text);
  return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

}  // namespace

Value derive(Spelling spelling, const std::function<typing::Value()>& rule) {
  Value result;
  for (const Value& operand : spelling.operands) {
    if (!result.life.timeline && operand.life.timeline) {
      result.life = {operand.life.timeline, operand.life.timeline->now()};
    }
    if (result.life.timeline) require_usable(operand, *result.life.timeline);
    result.indices.insert(operand.indices.begin(), operand.indices.end());
    result.depth = std::max(result.depth, operand.depth + 1);
  }
  result.typed = rule();
  check_limits(result);
  // That sizes are not negative settles which way a division goes.
  if (std::optional<Index>& index = result.typed.index; index && result.life.timeline) {
    index = result.life.timeline->sizes.simplify(*index);
  }
  result.spelling = std::make_shared<const Spelling>(std::move(spelling));
  return result;
}

void require_usable(const Value& value, const Timeline& user) {
  if (!value.life.is_usable(user)) value.life.refuse(user, quoted(value));
}

Value literal(const typing::Value& constant) {
  return derive({Kind::Constant, digits(constant)}, [&] { return constant; });
}

Value infix(std::string_view symbol, const Value& left, const Value& right) {
  const InfixOperator* found = std::ranges::find(kInfixOperators, symbol, &InfixOperator::symbol);
  if (found == kInfixOperators.end()) throw InternalError("there is no operator `{}`", symbol);
  return call(symbol, {left, right}, [&]() -> typing::Value {
    const typing::Value& a = found->swapped ? right.typed : left.typed;
    const typing::Value& b = found->swapped ? left.typed : right.typed;
    if (found->op < Op::Equal) return typing::arithmetic(found->op, a, b);
    if (found->op < Op::And) return typing::compare(found->op, a, b);
    return {binary(found->op, typing::condition(a), typing::condition(b))};
  });
}

Value negate(const Value& value) {
  return call("-", {value}, [&] { return typing::negate(value.typed); });
}

Value logical_not(const Value& value) {
  return call("!", {value},
              [&] { return typing::Value{unary(Op::Not, typing::condition(value.typed))}; });
}

Value choose(const Value& condition, const Value& if_true, const Value& if_false) {
  return call("select", {condition, if_true, if_false}, [&] {
    return typing::choose(typing::condition(condition.typed), if_true.typed, if_false.typed);
  });
}

Value convert(const Value& value, Type type) {
  return call("cast", {value}, [&] { return typing::explicit_cast(value.typed, type); });
}

Value apply_function(std::string_view name, const std::vector<Value>& arguments) {
  std::vector<typing::Value> typed;
  for (const Value& argument : arguments) typed.push_back(argument.typed);
  return call(name, arguments, [&] {
    if (name == "truncdiv" || name == "truncmod") {
      return typing::truncating(name == "truncdiv" ? Op::Div : Op::Mod, typed.at(0), typed.at(1));
    }
    return typing::apply_function(name == "round"        ? "rint"
                                  : name == "round_away" ? "round"
                                                         : name,
                                  typed);
  });
}

bool same_value(const Value& a, const Value& b) {
  if (a.spelling == b.spelling) return true;
  return a.typed.index && a.typed.index == b.typed.index &&
         (a.typed.index->as_constant() || a.life.timeline == b.life.timeline);
}

int64_t to_integer(const Value& value) {
  const std::optional<Number> number = typing::constant_value(value.typed);
  if (!number) {
    throw InputError("{} is not a constant: it is known only when the kernel runs", quoted(value));
  }
  if (!value.type().is_integer() && !value.type().is_bool()) {
    throw InputError("{} is {}, and not an integer", quoted(value), to_string(value.type()));
  }
  const Int128 whole = number->raw();
  const bool fits = whole >= (value.type().is_signed() ? INT64_MIN : 0) && whole <= INT64_MAX;
  if (!fits) throw InputError("{} does not fit in an int64", quoted(value));
  return static_cast<int64_t>(whole);
}

std::string to_string(const Value& value) { return abridged(value, kMaxSourceBytes); }

std::string quoted(const Value& value) { return "`" + abridged(value, 60) + "`"; }

}  // namespace strop::builder
