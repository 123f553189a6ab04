#include "core/frontend/typing.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/kernels.h"
#include "tests/numbers/oracle.h"

namespace strop {
namespace {

using testing::HasSubstr;

Program over_scalars(const std::string& statement, const std::string& output = "y") {
  return kernel(
      "def f(bool b, int7 i7, uint7 u7, int8 i8, uint8 u8, int64 i64, fixed24_10 x, ufixed8_8 u, "
      "fixed64_32 w, float16 h, bfloat16 g, float f) -> (" +
      output + ") { " + statement + " }");
}

std::string error_of(const std::string& statement, const std::string& output = "y") {
  try {
    over_scalars(statement, output);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

typing::Value literal(const std::string& type, double value) {
  return typing::typed_literal(Number::float64(value).to(type_of(type)));
}

double folded(const typing::Value& value) { return typing::constant_value(value).value().real(); }

TEST(NumberTyping, ResultsAreAsWideAsTheyNeedToBe) {
  const std::pair<std::string, std::string> cases[] = {
      {"i7 + i7", "int8"},     {"i7 + i7 + i8", "int9"}, {"int8(i7 + i7) + i8", "int8"},
      {"u7 - u7", "int8"},     {"u7 + i7", "int9"},      {"i7 + 1", "int8"},
      {"u7 * 3", "uint9"},     {"u7 + b", "uint8"},      {"x * u", "fixed32_18"},
      {"x + u", "fixed25_10"}, {"x / u", "fixed32_10"},  {"i7 / i7", "int8"},
      {"x % u", "fixed24_10"}, {"-u", "fixed9_8"},       {"abs(x)", "ufixed24_10"},
      {"sign(x)", "int2"},     {"max(u8, i7)", "int9"},  {"b ? 4 : u", "ufixed11_8"},
      {"w * w < w", "bool"},   {"x * f", "float32"},     {"x * 0.5", "float32"},
      {"x + h", "float16"},    {"h * h", "float16"},     {"h + g", "float32"},
      {"h * 2", "float16"},    {"g * 0.5", "float32"},   {"abs(g)", "bfloat16"},
      {"sign(h)", "float16"},  {"exp(h)", "float32"},    {"floor(x)", "float32"},
  };
  for (const auto& [expression, type] : cases) {
    const Program program = over_scalars("y = " + expression);
    EXPECT_EQ(to_string(program.tensor(program.parameters.back().tensor()).type), type)
        << expression;
  }
}

TEST(NumberTyping, WhatCannotBeExactIsRefused) {
  EXPECT_THAT(error_of("y = float(w * w + w)"), HasSubstr("needs 129 bits, and the most is 128"));
  EXPECT_THAT(error_of("y = w * w"), HasSubstr("a tensor holds at most 64"));
  EXPECT_THAT([] { typing::require_storable({Type::Kind::Int, 8, 9}); },
              testing::ThrowsMessage<typing::TypeError>(HasSubstr("no type fixed8_9")));
  EXPECT_THAT([] { kernel("def f(fixed8_4(N) X) -> (y) { y *=! X(i) }"); },
              testing::ThrowsMessage<InputError>(HasSubstr("would depend on their order")));
}

TEST(NumberTyping, ADeclaredOutputTakesOnlyWhatItHolds) {
  const std::pair<std::string, std::string> fitting[] = {{"u7", "int8"},
                                                         {"i8", "fixed24_10"},
                                                         {"1.75", "fixed4_2"},
                                                         {"63", "int7"},
                                                         {"0.1", "float16"}};
  for (const auto& [value, type] : fitting) {
    EXPECT_EQ(error_of("y = " + value, type + " y"), "accepted") << value;
  }
  const std::pair<std::string, std::string> narrowing[] = {{"u7 + u7", "int8"}, {"x", "int64"},
                                                           {"0.1", "fixed4_2"}, {"64", "int7"},
                                                           {"1e5", "float16"},  {"g", "float16"}};
  for (const auto& [value, type] : narrowing) {
    EXPECT_THAT(error_of("y = " + value, type + " y"), HasSubstr("narrowed")) << value;
  }
}

TEST(NumberTyping, ALiteralIsCastFromItsFullPrecision) {
  EXPECT_EQ(folded(typing::convert(typing::real_literal(0.1), type_of("fixed64_60"))), 0.1);
  EXPECT_EQ(folded(typing::convert(typing::real_literal(1 + 0x1p-11 + 0x1p-40), Type::float16())),
            1 + 0x1p-10);
}

TEST(TruncatingDivision, IsThatOfC) {
  for (const std::string type : {"int32", "int5", "float16", "float64"}) {
    for (const int a : {-7, -6, 0, 7}) {
      for (const int b : {-2, -1, 3}) {
        EXPECT_EQ(folded(typing::truncating(Op::Div, literal(type, a), literal(type, b))), a / b);
        EXPECT_EQ(folded(typing::truncating(Op::Mod, literal(type, a), literal(type, b))), a % b);
      }
    }
  }
  for (const Op op : {Op::Div, Op::Mod}) {
    EXPECT_EQ(folded(typing::truncating(op, literal("int8", -7), literal("int8", 0))), 0);
  }
  const typing::Value three = literal("fixed8_2", 3);
  EXPECT_EQ(folded(typing::truncating(Op::Div, literal("fixed8_2", -1), three)), -0.25);
  EXPECT_EQ(folded(typing::arithmetic(Op::Div, literal("fixed8_2", -1), three)), -0.5);
}

TEST(Constants, TheEndsOfATypeAreFinite) {
  const std::tuple<std::string, double, double> cases[] = {
      {"bool", 0, 1},
      {"int1", -1, 0},
      {"uint13", 0, 8191},
      {"fixed8_2", -32, 31.75},
      {"float16", -65504, 65504},
      {"bfloat16", -0x1.FEp127, 0x1.FEp127},
      {"float32", -0x1.FFFFFEp127, 0x1.FFFFFEp127}};
  for (const auto& [type, lowest, highest] : cases) {
    EXPECT_EQ(Number::lowest(type_of(type)).real(), lowest) << type;
    EXPECT_EQ(Number::highest(type_of(type)).real(), highest) << type;
  }
}

TEST(Constants, AreOnlyWhatDependsOnNoVariable) {
  const typing::Value n = typing::variable(Var{});
  EXPECT_FALSE(typing::constant_value(typing::arithmetic(Op::Add, n, n)).has_value());
  EXPECT_EQ(folded(typing::arithmetic(Op::Sub, n, n)), 0);
  EXPECT_EQ(folded(typing::apply_function("sqrt", {typing::integer_literal(9)})), 3);
}

}  // namespace
}  // namespace strop
