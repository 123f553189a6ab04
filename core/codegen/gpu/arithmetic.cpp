#include "core/codegen/gpu/arithmetic.h"

#include <algorithm>
#include <array>
#include <cmath>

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
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {Op::Neg, "-", "negate", "negate", "negate", ""},
    {Op::Not, "", "", "", "", "!"},
    {Op::Add, "+", "add", "add", "+", "!="},
    {Op::Sub, "-", "subtract", "subtract", "-", "!="},
    {Op::Mul, "*", "multiply", "multiply", "*", "multiply"},
    {Op::Div, "/", "floor_div", "div", "div", "div"},
    {Op::Mod, "modulo", "floor_mod", "mod", "mod", "mod"},
    {Op::Min, "minimum", "min", "min", "min", "min"},
    {Op::Max, "maximum", "max", "max", "max", "max"},
    {Op::Equal, "==", "==", "==", "==", "=="},
    {Op::NotEqual, "!=", "!=", "!=", "!=", "!="},
    {Op::Less, "<", "<", "<", "<", "<"},
    {Op::LessEqual, "<=", "<=", "<=", "<=", "<="},
});

bool is_short_float(Type type) { return type.is_float() && type.bits == 16; }

std::string_view spelling(Op op, Type type) {
  const auto* row = std::ranges::find(kSpellings, op, &Spelling::op);
  if (row == kSpellings.end() || is_short_float(type)) return "";
  if (type.is_float()) return row->real;
  if (type.is_bool()) return row->boolean;
  if (type.is_signed()) return row->signed_integer;
  return type.bits < 32 ? row->unsigned_integer : row->unsigned_word;
}

Code power_of_two(Library& library, Type type, int exponent) {
  return library.literal(Number::float64(std::ldexp(1.0, exponent)).to(type));
}

Code times_power_of_two(Library& library, Type type, const Code& value, int exponent) {
  return exponent == 0 ? value : infix(value, "*", power_of_two(library, type, exponent));
}

Code integer_to_integer(Library& library, Type from, Type to, Code value, int exponent) {
  // A shift by the whole width is undefined. The operand stays, as it may fault.
  if (exponent >= to.bits || (-exponent >= from.bits && !from.is_signed())) {
    return library.convert(to, infix(value, "&", {"0"}));
  }
  if (exponent < 0) {
    value = infix(value, ">>", {std::to_string(std::min(-exponent, from.bits - 1))});
  } else if (exponent > 0) {
    from = wrapping_type(to);
    value = infix(library.convert(from, value), "<<", {std::to_string(exponent)});
  }
  return from == to ? value : library.convert(to, value);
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
  const std::string_view word = spelling(op, type);
  if (word.empty()) throw InternalError("no code for this operation on {}", to_string(type));
  if (Code{std::string(word)}.is_word()) return invoke(library.helper(word, {type}), operands);
  return operands.size() == 1 ? prefix(word, operands[0]) : infix(operands[0], word, operands[1]);
}

Code print_builtin(Library& library, const Builtin& builtin, Type type,
                   const std::vector<Code>& arguments) {
  const bool is_ours = builtin.name == "sigmoid" || builtin.name == "sign";
  return invoke(is_ours ? library.helper(builtin.name, {type}) : library.math(builtin.name, type),
                arguments);
}

Code print_cast(Library& library, Type from, Type to, Code value, int exponent) {
  if (is_short_float(from)) {
    value = invoke(library.helper("widen_" + to_string(from)), {value});
    from = Type::float32();
  }
  if (to.is_bool()) return infix(value, "!=", {"0"});
  if (!to.is_float()) {
    return from.is_float() ? float_to_integer(library, from, to, value, exponent)
                           : integer_to_integer(library, from, to, value, exponent);
  }
  if (!from.is_float()) {
    value = integer_to_float(library, from, to, value, exponent);
  } else if (!is_short_float(to)) {
    return from == to ? value : library.convert(to, value);
  } else if (from == Type::float64()) {
    value = invoke(library.helper("round_to_odd"), {value});
  }
  return is_short_float(to) ? round_to_short_float(library, to, value) : value;
}

}  // namespace strop::gpu_source
