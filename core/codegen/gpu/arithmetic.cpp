#include "core/codegen/gpu/arithmetic.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/ir/short_float.h"
#include "core/support/error.h"

namespace strop::gpu_source {
namespace {

/// An operator of C where that means the same, and otherwise the name of a helper.
struct Spelling {
  Op op;
  std::string_view real;
  std::string_view signed_integer;
  std::string_view unsigned_integer;  ///< Narrower than an int, so that C's operators do not wrap.
  std::string_view unsigned_word;
  std::string_view boolean;
  std::string_view pair;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {Op::Neg, "-", "negate", "negate", "negate", "", "negate"},
    {Op::Not, "", "", "", "", "!", ""},
    {Op::Add, "+", "add", "add", "+", "!=", "add"},
    {Op::Sub, "-", "subtract", "subtract", "-", "!=", "subtract"},
    {Op::Mul, "*", "multiply", "multiply", "*", "multiply", "multiply"},
    {Op::Div, "/", "floor_div", "div", "div", "div", "floor_div"},
    {Op::Mod, "modulo", "floor_mod", "mod", "mod", "mod", "floor_mod"},
    {Op::Min, "minimum", "min", "min", "min", "min", "min"},
    {Op::Max, "maximum", "max", "max", "max", "max", "max"},
    {Op::Equal, "==", "==", "==", "==", "==", "equal"},
    {Op::NotEqual, "!=", "!=", "!=", "!=", "!=", "not_equal"},
    {Op::Less, "<", "<", "<", "<", "<", "less"},
    {Op::LessEqual, "<=", "<=", "<=", "<=", "<=", "less_equal"},
});

std::string_view spelling(const Library& library, Op op, Type type) {
  const auto* row = std::ranges::find(kSpellings, op, &Spelling::op);
  if (row == kSpellings.end() || is_short_float(type)) return "";
  if (type.is_float()) return row->real;
  if (type.is_bool()) return row->boolean;
  if (library.is_pair(type)) return row->pair;
  if (type.is_signed()) return row->signed_integer;
  return type.bits < 32 ? row->unsigned_integer : row->unsigned_word;
}

Code power_of_two(Library& library, Type type, int exponent) {
  return library.literal(Number::float64(std::ldexp(1.0, exponent)).to(type));
}

Code times_power_of_two(Library& library, Type type, const Code& value, int exponent) {
  return exponent == 0 ? value : infix(value, "*", power_of_two(library, type, exponent));
}

Code resize(Library& library, Type from, Type to, const Code& value) {
  if (library.is_pair(from) == library.is_pair(to)) return library.convert(to, value);
  if (library.is_pair(to)) return invoke(library.helper("widen", {to, from}), {value});
  return library.convert(to, invoke(library.helper("low_word", {from}), {value}));
}

/// To the left, or to the right if `places` is negative.
Code shift(Library& library, Type type, const Code& value, int places) {
  const Code count{std::to_string(std::abs(places))};
  if (!library.is_pair(type)) return infix(value, places > 0 ? "<<" : ">>", count);
  return invoke(library.helper(places > 0 ? "shift_left" : "shift_right", {type}), {value, count});
}

Code integer_to_integer(Library& library, Type from, Type to, Code value, int exponent) {
  // A shift by the whole width is undefined. The operand stays, as it may fault.
  if (exponent >= to.bits || (-exponent >= from.bits && !from.is_signed())) {
    return resize(library, from, to, infix(value, "&", {"0"}));
  }
  if (exponent < 0) {
    value = shift(library, from, value, std::max(exponent, 1 - from.bits));
  } else if (exponent > 0) {
    value = resize(library, from, wrapping_type(to), value);
    from = wrapping_type(to);
    value = shift(library, from, value, exponent);
  }
  return from == to ? value : resize(library, from, to, value);
}

Code float_to_integer(Library& library, Type from, Type to, Code value, int exponent) {
  if (to.bits > 64 && from != Type::float64()) {  // 2^128 is not a float32.
    from = Type::float64();
    value = library.convert(from, value);
  }
  return invoke(library.helper("saturate", {to, from}),
                {times_power_of_two(library, from, value, exponent)});
}

/// Where a conversion would round twice, the integer is first cut to at least two digits more than
/// the result has, and remembers in its last digit whether any were lost.
Code integer_to_float(Library& library, Type from, Type to, const Code& value, int exponent) {
  const Type real = is_short_float(to) ? Type::float32() : to;
  const int digits = is_short_float(to) ? 24 : 64;
  if (from.bits <= digits) {
    return times_power_of_two(library, real, library.convert(real, value), exponent);
  }
  return invoke(library.helper("leading_digits", {from, real}),
                {value, {std::to_string(digits)}, power_of_two(library, real, exponent)});
}

Code round_to_short_float(Library& library, Type type, const Code& value) {
  return invoke(library.helper("round_to_" + to_string(type)), {value});
}

}  // namespace

Code print_operation(Library& library, Op op, Type type, const std::vector<Code>& operands) {
  const std::string_view word = spelling(library, op, type);
  if (word.empty()) throw InternalError("no code for this operation on {}", to_string(type));
  if (Code{std::string(word)}.is_word()) return invoke(library.helper(word, {type}), operands);
  return operands.size() == 1 ? prefix(word, operands[0]) : infix(operands[0], word, operands[1]);
}

Code print_builtin(Library& library, const Builtin& builtin, Type type,
                   const std::vector<Code>& arguments) {
  const bool is_ours = std::ranges::count(common_helpers(), builtin.name, &Helper::name) > 0;
  return invoke(is_ours ? library.helper(builtin.name, {type}) : library.math(builtin.name, type),
                arguments);
}

Code print_cast(Library& library, Type from, Type to, Code value, int exponent) {
  if (is_short_float(from)) {
    value = invoke(library.helper("widen_" + to_string(from)), {value});
    from = Type::float32();
  }
  if (to.is_bool()) {
    const Code zero = library.is_pair(from) ? library.convert(from, {"0"}) : Code{"0"};
    return print_operation(library, Op::NotEqual, from, {value, zero});
  }
  if (!to.is_float()) {
    return from.is_float() ? float_to_integer(library, from, to, value, exponent)
                           : integer_to_integer(library, from, to, value, exponent);
  }
  if (!from.is_float()) {
    value = integer_to_float(library, from, to, value, exponent);
  } else if (from == Type::float64() && to == Type::float32()) {
    return invoke(library.dialect().to_float32, {value});
  } else if (!is_short_float(to)) {
    return from == to ? value : library.convert(to, value);
  } else if (from == Type::float64()) {
    value = invoke(library.helper("round_to_odd"), {value});
  }
  return is_short_float(to) ? round_to_short_float(library, to, value) : value;
}

}  // namespace strop::gpu_source
