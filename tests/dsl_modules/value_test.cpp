#include <array>
#include <cmath>
#include <fstream>

#include "tests/dsl_modules/helpers.h"
#include "tests/temp_folder.h"

namespace strop::dsl {
namespace {

TEST(ApiType, HasItsNameAndSize) {
  EXPECT_EQ(to_string(UFixed(24, 10)), "ufixed24_10");
  EXPECT_EQ(to_string(Int(13)), "int13");
  EXPECT_EQ(to_string(bfloat16), "bfloat16");
  EXPECT_EQ(Int(17).bytes(), 4);
  EXPECT_EQ(Bool.bytes(), 1);
  static_assert(type_of<uint16_t>() == UInt(16) && type_of<const double>() == float64);
  static_assert(Fixed(8, 0) == Int(8) && float16 != bfloat16);
}

TEST(ApiType, RefusesBadWidths) {
  EXPECT_THAT(refusal([] { Int(0); }), HasSubstr("1 to 64 bits, not 0"));
  EXPECT_THAT(refusal([] { UInt(65); }), HasSubstr("1 to 64 bits, not 65"));
  EXPECT_THAT(refusal([] { Fixed(8, 9); }), HasSubstr("0 to 8 of them in its fraction, not 9"));
  EXPECT_THAT(refusal([] { UFixed(8, -1); }), HasSubstr("not -1"));
  EXPECT_THAT(refusal([] { Type(Type::Kind::Float, 8); }), HasSubstr("no such type"));
}

TEST(ApiError, StartsWithThePlace) {
  const Where here = Where::current();
  const Error error("it broke", here);
  EXPECT_EQ(error.what(),
            fmt::format("{}:{}:{}: error: it broke", __FILE__, here.line(), here.column()));
  EXPECT_EQ(error.cause(), "it broke");
}

TEST(ApiBuffer, CopiesShareAndClonesDoNot) {
  const Buffer first(std::vector<int16_t>{1, 2, 3, 4, 5, 6}, {2, 3});
  const std::vector<Buffer> others{first, first.clone(), Buffer::like(first)};
  first.elements<int16_t>()[0] = 9;
  EXPECT_THAT(others[0].to_int64(), ElementsAre(9, 2, 3, 4, 5, 6));
  EXPECT_THAT(others[1].to_int64(), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(others[2].to_int64(), ElementsAre(0, 0, 0, 0, 0, 0));
  EXPECT_THAT(others[2].shape(), ElementsAre(2, 3));
  EXPECT_EQ(others[2].type(), Int(16));
}

TEST(ApiBuffer, HoldsBoolsScalarsAndNothing) {
  EXPECT_THAT(Buffer(std::vector<bool>{true, false}).to_int64(), ElementsAre(1, 0));
  EXPECT_THAT(Buffer(std::vector<float>{2.5}, {}).to_float64(), ElementsAre(2.5));
  EXPECT_EQ(Buffer(float32, {0, 6}).size(), 0);
}

TEST(ApiBuffer, ViewsTheCallersMemory) {
  std::array<float, 2> memory{1, 2};
  Buffer::view(memory.data(), {2}).elements<float>()[1] = 5;
  EXPECT_EQ(memory[1], 5);

  const Buffer frozen = Buffer::view(std::as_const(memory).data(), {2});
  EXPECT_EQ(frozen.elements<const float>()[1], 5);
  EXPECT_THAT(refusal([&] { frozen.elements<float>(); }), HasSubstr("const memory"));
}

TEST(ApiBuffer, ConvertsAsCastsDo) {
  const auto through = [](Type type, const std::vector<double>& values) {
    return Buffer::from_float64(type, values, {std::ssize(values)}).to_float64();
  };
  EXPECT_THAT(through(Bool, {0, 0.3, NAN}), ElementsAre(0, 1, 1));
  EXPECT_THAT(through(Int(5), {-2.9, 99, -99, NAN}), ElementsAre(-2, 15, -16, 0));
  EXPECT_THAT(through(Fixed(12, 2), {1.8, -1.8}), ElementsAre(1.75, -1.75));
  EXPECT_THAT(through(float16, {2049, 2051, 1e6}), ElementsAre(2048, 2052, INFINITY));
  EXPECT_THAT(through(bfloat16, {257, 259}), ElementsAre(256, 260));

  const int64_t odd = (int64_t{1} << 58) - 1;
  EXPECT_THAT(Buffer::from_int64(Int(59), {odd, odd + 1}, {2}).to_int64(),
              ElementsAre(odd, -odd - 1));
  const Buffer fixed = Buffer::from_int64(Fixed(24, 10), {3, -2}, {2});
  EXPECT_THAT(fixed.to_int64(), ElementsAre(3, -2));
  EXPECT_EQ(static_cast<const int32_t*>(fixed.data())[1], -2048);
}

TEST(ApiBuffer, RefusesWhatCannotBe) {
  const std::vector<float> three(3);
  const int64_t huge = int64_t{1} << 40;
  const char* bytes = reinterpret_cast<const char*>(three.data());
  EXPECT_THAT(refusal([&] { Buffer(three, {2, 2}); }), HasSubstr("4 elements, but there are 3"));
  EXPECT_THAT(refusal([] { Buffer::from_int64(Bool, {1}, {2}); }), HasSubstr("there are 1"));
  EXPECT_THAT(refusal([] { Buffer(float32, {2, -1}); }), HasSubstr("[2, -1] has a negative"));
  EXPECT_THAT(refusal([&] { Buffer(float32, {huge, huge}); }), HasSubstr("too large"));
  EXPECT_THAT(refusal([&] { Buffer(float32, {huge, 1 << 20}); }), HasSubstr("no memory"));
  EXPECT_THAT(refusal([&] { Buffer(three).elements<int>(); }), HasSubstr("float32, not int32"));
  EXPECT_THAT(refusal([] { Buffer::view<float>(nullptr, {1}); }), HasSubstr("null"));
  EXPECT_THAT(refusal([&] { Buffer::view(float32, bytes + 1, {1}); }), HasSubstr("multiple of 4"));
}

TEST(ApiFunction, ShowsItsSignatureAndItsIr) {
  const Function f = def(R"(def f(float(N) X, int8 step) -> (Y, float(N) Z) {
    Y(i) = X(i + 2) * step
    Z(i) += X(i)
  })");
  std::vector<std::string> described;
  for (const Parameter& each : f.parameters()) {
    described.push_back(fmt::format("{} {} {} {}", each.name, static_cast<int>(each.kind),
                                    to_string(each.type), each.shape.size()));
  }
  EXPECT_THAT(described,
              ElementsAre("X 0 float32 1", "step 1 int8 0", "Y 2 float32 1", "Z 3 float32 1"));
  EXPECT_THAT(f.parameters()[2].shape, ElementsAre(HasSubstr("N - 2")));
  EXPECT_THAT(f.sizes(), ElementsAre("N"));
  EXPECT_THAT(to_string(f), HasSubstr("X(i + 2)"));
  EXPECT_EQ(f.renamed("g").name(), "g");
  EXPECT_EQ(f.name(), "f");
  EXPECT_THAT(refusal([&] { f.renamed("a b"); }), HasSubstr("`a b` is not a name"));
  EXPECT_THAT(refusal([&] { f.renamed("2x"); }), HasSubstr("`2x` is not a name"));
}

TEST(ApiNotation, ReadsAFileWithItsHolesFilled) {
  const TempFolder folder;
  const std::string path = folder / "scale.tc";
  std::ofstream(path) << "\xEF\xBB\xBF"
                      << "def scale(float(N) X) -> (Y) {{\r\nY(i) = X(i) * {by} }}";
  const Kernel scale = build(Notation::read(path, {{"by", "3"}}).function("scale"));
  EXPECT_THAT(scale.run({Buffer(std::vector<float>{1, 2})})[0].to_float64(), ElementsAre(3, 6));
  EXPECT_THAT(refusal([&] { Notation::read(path); }), HasSubstr("scale.tc:2:"));
  EXPECT_THAT(refusal([&] { Notation::read(folder / "none.tc"); }), HasSubstr("none.tc"));
}

TEST(ApiNotation, ErrorsNameBothPlacesAndTheChoices) {
  const char* bad = "def f(float(N) X) -> (Y) {\n  Y(i) = Q(i)\n}";
  EXPECT_THAT(refusal([&] { Notation{bad}; }), HasSubstr("<notation>:2:10: error:"));

  const Notation two("def f(float X) -> (Y) { Y = X } def g(float X) -> (Y) { Y = -X }");
  EXPECT_THAT(refusal([&] { two.function(); }), HasSubstr("one of the defs `f` and `g`"));
  EXPECT_THAT(refusal([&] { two.function("h"); }), HasSubstr("`h`: the notation has `f` and `g`"));
}

TEST(ApiNotation, EachDefHasItsOwnWarnings) {
  const Notation two(
      "def slip(float(N) X) -> (Y) { Y(i) = i > 0 ? X(i - 1) : 0.0 }\n"
      "def delay(float(N) X) -> (Y) { Y(i) = i > 0 ? X(i - 1) : 0.0 where i in 0:N }");
  EXPECT_THAT(two.warnings("slip"), ElementsAre(HasSubstr("`where i in 0:N`")));
  EXPECT_THAT(two.warnings("delay"), ElementsAre());
  EXPECT_THAT(refusal([&] { two.warnings("h"); }), HasSubstr("there is no def `h`"));
}

TEST(ApiOp, TakesItsOptions) {
  const Kernel matmul = build(op("matmul", {{"type", "int8"}, {"accumulator", "int32"}}));
  const Buffer row(std::vector<int8_t>{100, 100}, {1, 2});
  const Buffer column(std::vector<int8_t>{100, 27}, {2, 1});
  EXPECT_THAT(matmul.run({row, column})[0].to_int64(), ElementsAre(12700));
  EXPECT_THAT(refusal([] { op("matmull"); }), AllOf(HasSubstr("matmull"), HasSubstr("`matmul`")));
  EXPECT_THAT(refusal([] { op("matmul", {{"colour", "red"}}); }), HasSubstr("colour"));
}

}  // namespace
}  // namespace strop::dsl
