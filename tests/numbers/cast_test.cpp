#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "tests/numbers/every_way.h"

namespace strop {
namespace {

std::vector<std::string> representative_types() {
  return {"bool",       "int1",        "uint1",   "int7",     "int8",        "uint8",
          "uint13",     "int16",       "uint16",  "int32",    "uint32",      "int33",
          "uint59",     "int64",       "uint64",  "fixed8_8", "ufixed16_12", "fixed24_10",
          "fixed59_55", "ufixed64_64", "float16", "bfloat16", "float32",     "float64"};
}

std::vector<Exact> expected_casts(Type from, Type to, const std::vector<uint64_t>& bits) {
  std::vector<Exact> values;
  values.reserve(bits.size());
  for (const uint64_t each : bits)
    values.push_back(expected_cast(from, to, value_of_bits(from, each)));
  return values;
}

class CastsFrom : public testing::TestWithParam<std::string> {
 protected:
  Type from_ = type_of(GetParam());
  std::vector<uint64_t> bits_ = edge_bits(from_);
};

TEST_P(CastsFrom, FollowTheRulesInKernels) {
  Batch batch({{"X", array_of_bits(from_, bits_)}});
  for (const std::string& to : representative_types()) {
    batch.add(to + "(X(i))", expected_casts(from_, type_of(to), bits_));
  }
  batch.check();
}

TEST_P(CastsFrom, FollowTheRulesOnTheHost) {
  for (const std::string& to : representative_types()) {
    const Array converted = array_of_bits(from_, bits_).to(type_of(to));
    const std::vector<Exact> expected = expected_casts(from_, type_of(to), bits_);
    for (int64_t i = 0; i < converted.size(); ++i) {
      ASSERT_PRED2(same, element_of(converted, i), expected[i]) << to << " of bits " << bits_[i];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, CastsFrom, testing::ValuesIn(representative_types()),
                         [](const auto& info) { return info.param; });

TEST(ShortFloats, EveryValueWidensExactly) {
  std::vector<uint64_t> bits(1 << 16);
  std::iota(bits.begin(), bits.end(), 0);
  for (const Type type : {Type::float16(), Type::bfloat16()}) {
    Batch batch({{"X", array_of_bits(type, bits)}});
    batch.add("float(X(i))", expected_casts(type, Type::float32(), bits));
    batch.check();
  }
}

TEST(ShortFloats, NarrowingRoundsOnce) {
  // Each is just past a tie, by less than a float32 can show.
  Batch batch({{"D", array_of("float64", {1 + 0x1p-11L + 0x1p-40L, 1 + 0x1p-8L + 0x1p-40L})},
               {"I", array_of("int64", {0x1p60L + 0x1p52L + 1, -0x1p60L - 0x1p52L})},
               {"F", array_of("fixed64_60", {1 + 0x1p-11L + 0x1p-60L, 1 + 0x1p-11L})}});
  batch.add("float16(D(i))", {1 + 0x1p-10, 1 + 0x1p-8});
  batch.add("bfloat16(D(i))", {1, 1 + 0x1p-7});
  batch.add("bfloat16(I(i))", {0x1p60 + 0x1p53, -0x1p60});
  batch.add("float16(F(i))", {1 + 0x1p-10, 1});
  batch.add("float16(float(D(i)))", {1, 1 + 0x1p-8});
  batch.check();
}

TEST(Float32, NarrowingIsNotFusedAway) {
  // The square is 1 + 2^-11 + 2^-24, whose last term a multiply-add would keep.
  Batch batch({{"A", array_of("float32", {1 + 0x1p-12L})}, {"C", array_of("float32", {-1})}});
  batch.add("float(double(A(i)) * double(A(i))) + C(i)", {0x1p-11});
  batch.check();
}

TEST(Tf32, KeepsTenBitsOfFractionAndSendsHalvesAwayFromZero) {
  const std::vector<Exact> inputs{1 + 0x1p-11, -1 - 0x1p-11, 1 + 0x1p-11 - 0x1p-23,
                                  2 - 0x1p-23, 0x1.ffep127,  0x1.ffdp127,
                                  0x1p-137,    0x1p-138,     -0.0,
                                  -INFINITY,   NAN};
  const std::vector<Exact> rounded{
      1 + 0x1p-10, -1 - 0x1p-10, 1, 2, INFINITY, 0x1.ffcp127, 0x1p-136, 0, -0.0, -INFINITY, NAN};
  Batch batch({{"A", array_of("float32", inputs)}});
  batch.add("tf32(A(i))", rounded);
  batch.add("tf32(double(A(i)))", rounded);
  batch.check();
}

TEST(Tf32, KeepsANanWhateverItsPayload) {
  Batch batch({{"A", array_of_bits(Type::float32(), {0x7F800001, 0x7FFFFFFF, 0xFFFFF000})}});
  batch.add("tf32(A(i))", {NAN, NAN, NAN});
  batch.check();
}

TEST(FixedPoint, IntegersComeBackFromIt) {
  Batch batch({{"X", array_of("int8", {3, -2, 100})}});
  batch.add("fixed24_10(X(i))", {3, -2, 100});
  batch.add("int8(fixed24_10(X(i)))", {3, -2, 100});
  batch.add("fixed8_2(i - 1)", {-1, 0, 1});
  batch.add("float16(i - 1)", {-1, 0, 1});
  batch.check();
}

TEST(FixedPoint, KeepsItsFractionBesideAnInteger) {
  Batch batch({{"I", array_of("int32", {4, 4})}, {"F", array_of("fixed4_2", {1.75, 1.75})}});
  batch.add("i == 0 ? I(i) : F(i)", {4, 1.75});
  batch.add("i == 0 ? 4 : F(i)", {4, 1.75});
  batch.add("min(I(i), F(i))", {1.75, 1.75});
  batch.add("max(4, F(i))", {4, 4});
  batch.check();
}

TEST(Types, AreNamedAsTheyAreParsed) {
  EXPECT_EQ(parse_type("ufixed24_10"), (Type{Type::Kind::UInt, 24, 10}));
  EXPECT_EQ(parse_type("int1"), (Type{Type::Kind::Int, 1}));
  for (const std::string& name : representative_types()) EXPECT_EQ(to_string(type_of(name)), name);
  for (const char* name : {"", "int", "int0", "int08", "int129", "int8_2", "fixed8", "fixed8_0",
                           "fixed8_9", "fixed8_-1", "float8", "bfloat32", "uint99999999999"}) {
    EXPECT_EQ(parse_type(name), std::nullopt) << name;
  }
}

}  // namespace
}  // namespace strop
