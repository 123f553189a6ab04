#include <cmath>

#include "tests/frontend/kernels.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

std::string over_scalars(const std::string& body, const std::string& output = "y") {
  return "def f(bool b, int8 i8, uint8 u8, uint32 u32, int64 i64, float f, double d) -> (" +
         output + ") { " + body + " }";
}

std::string type_of(const std::string& expression) {
  return to_string(last_output(parse(over_scalars("y = " + expression))).type);
}

/// Every scalar is 1.
double value_of(const std::string& expression) {
  return run(over_scalars("y = " + expression), {}).at(0);
}

TEST(Typing, OperandsMeetAtTheirCommonType) {
  const std::pair<std::string, std::string> cases[] = {
      {"i8 + i8", "int8"},      {"i8 + 1", "int32"},     {"u8 * u32", "uint32"},
      {"u8 - i8", "int8"},      {"u32 + i8", "int32"},   {"i64 * f", "float32"},
      {"f / d", "float64"},     {"b + b", "int32"},      {"b * u8", "uint8"},
      {"-b", "int32"},          {"i8 < d", "bool"},      {"b ? i8 : f", "float32"},
      {"b ? b : !b", "bool"},   {"max(i8, i8)", "int8"}, {"fmax(i8, i8)", "float32"},
      {"pow(f, d)", "float64"}, {"abs(i64)", "int64"},   {"sign(u8)", "uint8"},
      {"uint16(d)", "uint16"},  {"3000000000", "int64"}, {"-2147483648", "int32"},
      {"f()", "float32"},       {"min(b, b)", "bool"},
  };
  for (const auto& [expression, type] : cases) EXPECT_EQ(type_of(expression), type) << expression;
}

TEST(Typing, ALiteralKeepsItsPrecisionBesideADouble) {
  for (const std::string expression :
       {"d * 0.1", "-0.1 * -d", "double(0.1)", "b ? 0.1 : d", "fmin(d, 0.1)"}) {
    EXPECT_EQ(value_of(expression), 0.1) << expression;
  }
  EXPECT_EQ(value_of("double(f * 0.1)"), 0.1F);
  EXPECT_THAT(run(over_scalars("y = 0.1", "double y"), {}), ElementsAre(0.1));
}

TEST(Typing, InfinityIsAConstantThatTheCheckerCanHoldAKernelTo) {
  const Program program = parse("def f() -> (y) { y = -1.0 / 0 }");
  const NamedArrays inputs;
  const Estimate y = Interpreter(program, {}, inputs).element(program.parameters[0].tensor(), 0);
  EXPECT_EQ(y.real, -INFINITY);
  EXPECT_TRUE(y.is_exact());
}

TEST(Typing, IndicesWrapAsValuesButNotAsSubscripts) {
  EXPECT_THAT(run("def f() -> (Y) { Y(i) = i * 2147483647 / 2 where i in 0:3 }", {}),
              ElementsAre(0, 1073741823, -1));
  EXPECT_THAT(run("def f(float(N) X) -> (Y) { Y(i) = X(i * 2147483647 / 2147483647) }", {{"N", 3}}),
              ElementsAre(1, 2, 3));
}

TEST(Typing, SizesAreRefusedAtWhichAnIndexOrASizeWouldWrapAsAValue) {
  constexpr int64_t kEnd = int64_t{1} << 31;
  for (const auto& [body, name, most] : std::vector<std::tuple<std::string, std::string, int64_t>>{
           {"Y(i) = i where i in 0:N", "i", kEnd},
           {"Y(i) = X(i) * float(i)", "i", kEnd},
           {"Y max=! i + 0.0 where i in 5:N + 5", "i", kEnd - 5},
           {"Y min=! i where i in -2 * N:0", "i", kEnd / 2},
           {"S +=! int32(X(i)) Y = S / N", "N", kEnd - 1}}) {
    const Program program = parse(over_vectors(body));
    EXPECT_NO_THROW(specialize(program, {{"N", most}})) << body;
    const Sizes one_more{{"N", most + 1}};
    EXPECT_THAT([&] { specialize(program, one_more); },
                testing::ThrowsMessage<InputError>(HasSubstr("`" + name + "` is used as a value")));
  }
  EXPECT_THAT(error_of("def f() -> (Y) {\nY +=! i where i in 0:3000000000 }"),
              testing::ContainsRegex("k.tc:2:1: .*does not fit in an int32"));
}

TEST(Typing, AnIndexThatCannotWrapAsksNothingOfTheSizes) {
  for (const char* value : {"X(i) / N", "int64(i)", "double(i)", "uint8(i)", "i < N - 1 ? 1 : 0"}) {
    const std::string body = fmt::format("Y(i) = {} where i in 0:N", value);
    EXPECT_THAT(parse(over_vectors(body)).requirements, testing::IsEmpty()) << value;
  }
  EXPECT_THAT(run("def f() -> (Y) { Y max=! int64(i) where i in 2999999998:3000000000 }", {}),
              ElementsAre(2999999999));
}

TEST(Typing, ConstantsAndNarrowingCastsWrapInComparisonsToo) {
  EXPECT_EQ(value_of("2147483647 + 1 < 0"), 1);
  EXPECT_EQ(value_of("65536 * 65536 != 0"), 0);
  EXPECT_EQ(value_of("int(5000000000) == 705032704"), 1);
  EXPECT_THAT(run("def f() -> (Y) { Y(i) = int(i * 2147483648) < 0 where i in 0:4 }", {}),
              ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(run("def f() -> (Y) { Y(i) = i < int(4294967298) where i in 0:3 }", {}),
              ElementsAre(1, 1, 0));
}

TEST(Typing, ACastTo64BitsKeepsAllOfASize) {
  EXPECT_THAT(run("def f(float(N,0) X) -> (y) { y = int64(N) + double(N) }", {{"N", 3000000000}}),
              ElementsAre(6e9));
}

TEST(Typing, ACountOfElementsIsWholeInAFloatOrIn64Bits) {
  const auto value = [](const std::string& expression) {
    return run("def f(float(M,N,0) X, double one, int64 wide) -> (y) { y = " + expression + " }",
               {{"M", 65536}, {"N", 65536}})
        .at(0);
  };
  for (const std::string count : {"M * N", "X.0 * X.1", "-(M * -65536)", "M * (N + 1) - M"}) {
    for (const std::string use : {"1.0 * (", "one * (", "wide * (", "float(", "int64("}) {
      EXPECT_EQ(value(use + count + ")"), 0x1p32) << use << count;
    }
    EXPECT_EQ(value(count), 0);
    EXPECT_EQ(value("1.0 * int32(" + count + ")"), 0);
  }
}

TEST(Typing, DivisionFloorsForEitherSignInValuesAndComparisons) {
  const auto over = [](const std::string& expression) {
    return run("def f() -> (Y) { Y(i) = " + expression + " where i in 0:5 }", {});
  };
  EXPECT_THAT(over("(i - 2) / -2"), ElementsAre(1, 0, 0, -1, -1));
  EXPECT_THAT(over("(i - 2) / -2 == 0"), ElementsAre(0, 1, 1, 0, 0));
  EXPECT_THAT(over("i % -3"), ElementsAre(0, -2, -1, 0, -2));
  EXPECT_THAT(over("i % -3 == -2"), ElementsAre(0, 1, 0, 0, 1));
  EXPECT_THAT(over("3 / (i - 2)"), ElementsAre(-2, -3, 0, 3, 1));
  EXPECT_THAT(over("3 / (i - 2) <= -2"), ElementsAre(1, 1, 0, 0, 0));
}

TEST(Typing, AbsAndSignServeIntegersAndFloats) {
  const auto over = [](const std::string& type, const std::string& function, const Values& x) {
    return run("def f(" + type + "(3) X) -> (Y) { Y(i) = " + function + "(X(i)) }", {}, {{"X", x}});
  };
  EXPECT_THAT(over("int8", "abs", {-5, 0, 7}), ElementsAre(5, 0, 7));
  EXPECT_THAT(over("int8", "sign", {-5, 0, 7}), ElementsAre(-1, 0, 1));
  EXPECT_THAT(over("uint8", "sign", {200, 0, 1}), ElementsAre(1, 0, 1));
  EXPECT_THAT(over("float", "abs", {-0.5, 0, 2}), ElementsAre(0.5, 0, 2));
  EXPECT_THAT(over("float", "sign", {-0.5, NAN, 0.5}), ElementsAre(-1, IsNan(), 1));
}

TEST(Typing, ASumOfBoolsCountsThem) {
  EXPECT_THAT(run("def f(float(N) X) -> (n) { n +=! X(i) > 2 }", {{"N", 5}}), ElementsAre(3));
  EXPECT_THAT(run("def f(float(N) X) -> (any) { any max=! X(i) > 4 }", {{"N", 5}}), ElementsAre(1));
  EXPECT_THAT(run("def f(float(N) X) -> (all) { all min=! X(i) > 4 }", {{"N", 5}}), ElementsAre(0));
}

TEST(Typing, ATensorKeepsItsFirstType) {
  EXPECT_EQ(to_string(last_output(parse(over_scalars("y = i8; y += 1"))).type), "int8");
  EXPECT_EQ(to_string(last_output(parse(over_scalars("y = f; y = d"))).type), "float32");
  EXPECT_THAT(error_of(over_scalars("y = 0; y += f")),
              HasSubstr("this is float32, which would be narrowed to the int32 of `y`"));
  EXPECT_THAT(error_of(over_scalars("y = b; y += b")), HasSubstr("cannot fold int32 into `y`"));
}

TEST(Typing, ADeclaredOutputWidensButDoesNotNarrow) {
  EXPECT_EQ(to_string(last_output(parse(over_scalars("y = i8", "int64 y"))).type), "int64");
  EXPECT_EQ(error_of(over_scalars("y = 200", "uint8 y")), "accepted");
  EXPECT_EQ(error_of(over_scalars("y = float(d)", "float y")), "accepted");
  EXPECT_THAT(error_of(over_scalars("y = 300", "uint8 y")), HasSubstr("narrowed"));
  EXPECT_THAT(error_of(over_scalars("y = d", "float y")), HasSubstr("cast it with `float32(...)`"));
}

TEST(Typing, ConditionsMustBeBool) {
  for (const std::string expression : {"i8 ? 1 : 2", "!i8", "b && i8", "i8 || b"}) {
    EXPECT_THAT(error_of(over_scalars("y = " + expression)),
                HasSubstr("a condition must be bool, and this is int8"));
  }
}

TEST(Typing, BuiltInsCheckTheirArguments) {
  EXPECT_THAT(error_of(over_scalars("y = pow(f)")), HasSubstr("`pow` takes 2 arguments, not 1"));
  EXPECT_THAT(error_of(over_scalars("y = normcdf(f)")),
              HasSubstr("does not have CUDA's `normcdf`"));
  EXPECT_THAT(error_of(over_scalars("y = cosine(f)")), HasSubstr("`cosine` is neither"));
}

TEST(Typing, AUsersNameHidesABuiltIn) {
  EXPECT_THAT(run("def f(float(N) exp) -> (max) { max(i) = exp(i) }", {{"N", 2}}),
              ElementsAre(1, 2));
}

TEST(Typing, AUsersNameHidesATypeOrAFunctionOfCuda) {
  EXPECT_THAT(run("def f(float(int4) half, half(int4) y0) -> (int13, float(int4) byte) {"
                  " int13 = int4 / 2 byte(j0) = half(j0) * y0(j0) + int13 + int where int = 10 }",
                  {{"int4", 2}}),
              ElementsAre(12, 15));
}

TEST(Typing, EveryTypeCanBeNamed) {
  for (const std::string type : {"float16", "bfloat16", "int13", "uint1", "ufixed24_10"}) {
    EXPECT_EQ(type_of(type + "(d)"), type);
    EXPECT_THAT(run("def f(" + type + "(1) X) -> (" + type + "(1) Y) { Y(i) = X(i) }", {}),
                ElementsAre(1));
  }
  EXPECT_EQ(type_of("half(d)"), "float16");
}

TEST(Typing, AFoldIntoAnOddWidthWraps) {
  EXPECT_THAT(run("def f(int4(N) X) -> (Y) { Y(i) = X(i) Y(i) += X(i) }", {{"N", 5}}),
              ElementsAre(2, 4, 6, -8, -6));
}

TEST(Typing, FixedPointMistakesNameTheirPlace) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"Y(i) = F(i) * F(i)", "2:1: error: fixed80_20 has 80 bits"},
      {"Y(i) = t * t where t = F(i) * F(i)", "2:8: error: "},
      {"Y *=! F(i)", "2:1: error: a product of many fixed40_10 values"},
      {"Y = 0 Y += F(i)", "2:12: error: this is fixed40_10, which would be narrowed to the int32"},
      {"Y(i) = F(F(i))", "2:10: error: a subscript must be an integer"},
  };
  for (const auto& [body, cause] : mistakes) {
    EXPECT_THAT(error_of("def f(fixed40_10(N) F) -> (Y) {\n" + body + "}"), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace strop
