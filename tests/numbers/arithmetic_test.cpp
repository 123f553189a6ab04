#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/frontend/typing.h"
#include "tests/numbers/every_way.h"

namespace strop {
namespace {

/// `raw` times 2^-`fraction`.
struct Scaled {
  __int128 raw = 0;
  int fraction = 0;

  __int128 at(int finer) const { return raw * (__int128{1} << (finer - fraction)); }
};

Scaled scaled(Type type, uint64_t bits) {
  return {static_cast<__int128>(std::ldexp(value_of_bits(type, bits), type.fraction)),
          type.fraction};
}

__int128 floored(__int128 a, __int128 b) {
  if (b == 0) return 0;
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Scaled exact_result(Op op, Scaled a, Scaled b) {
  const int fraction = std::max(a.fraction, b.fraction);
  const __int128 x = a.at(fraction);
  const __int128 y = b.at(fraction);
  switch (op) {
    case Op::Add: return {x + y, fraction};
    case Op::Sub: return {x - y, fraction};
    case Op::Mul: return {a.raw * b.raw, a.fraction + b.fraction};
    case Op::Div: return {floored(a.at(fraction + b.fraction), b.raw), fraction};
    case Op::Mod: return {y == 0 ? 0 : x - (floored(x, y) * y), fraction};
    default: return {x < y ? 1 : 0};
  }
}

/// Every pair of a few values from each end and from round zero.
std::pair<std::vector<uint64_t>, std::vector<uint64_t>> operand_bits(Type left, Type right) {
  const auto few = [](Type type) {
    const uint64_t top = uint64_t{1} << (type.bits - 1);
    return std::vector<uint64_t>{0,   1,       3,       ~uint64_t{0},
                                 top, top - 1, top + 5, 0x9E37'79B9'7F4A'7C15};
  };
  std::pair<std::vector<uint64_t>, std::vector<uint64_t>> pairs;
  for (const uint64_t a : few(left)) {
    for (const uint64_t b : few(right)) {
      pairs.first.push_back(a);
      pairs.second.push_back(b);
    }
  }
  return pairs;
}

const std::map<std::string, Op> kOperators{{"+", Op::Add}, {"-", Op::Sub}, {"*", Op::Mul},
                                           {"/", Op::Div}, {"%", Op::Mod}, {"<", Op::Less}};

typing::Value apply(Op op, const typing::Value& left, const typing::Value& right) {
  return op == Op::Less ? typing::compare(op, left, right) : typing::arithmetic(op, left, right);
}

class ExactArithmetic : public testing::TestWithParam<std::pair<std::string, std::string>> {
 protected:
  ExactArithmetic() { std::tie(a_, b_) = operand_bits(left_, right_); }

  Scaled expected(Op op, size_t i) const {
    return exact_result(op, scaled(left_, a_[i]), scaled(right_, b_[i]));
  }

  Type left_ = type_of(GetParam().first);
  Type right_ = type_of(GetParam().second);
  std::vector<uint64_t> a_;
  std::vector<uint64_t> b_;
};

// A result may be too wide to store. Its low bits and its nearest double pin it down.
TEST_P(ExactArithmetic, LosesNoBitInKernels) {
  Batch batch({{"A", array_of_bits(left_, a_)}, {"B", array_of_bits(right_, b_)}});
  for (const auto& [symbol, op] : kOperators) {
    const Type low_type{Type::Kind::UInt, 64, expected(op, 0).fraction};
    std::vector<Exact> low;
    std::vector<Exact> nearest;
    for (size_t i = 0; i < a_.size(); ++i) {
      const Scaled result = expected(op, i);
      low.push_back(value_of_bits(low_type, static_cast<uint64_t>(result.raw)));
      nearest.push_back(std::ldexp(static_cast<double>(result.raw), -result.fraction));
    }
    batch.add(fmt::format("{}(A(i) {} B(i))", to_string(low_type), symbol), low);
    if (op <= Op::Div) batch.add(fmt::format("double(A(i) {} B(i))", symbol), nearest);
  }
  batch.check();
}

TEST_P(ExactArithmetic, LosesNoBitWhenFolded) {
  for (const auto& [symbol, op] : kOperators) {
    for (size_t i = 0; i < a_.size(); ++i) {
      const Number folded =
          typing::constant_value(apply(op, typing::typed_literal(Number::from_bits(left_, a_[i])),
                                       typing::typed_literal(Number::from_bits(right_, b_[i]))))
              .value();
      ASSERT_TRUE(folded.raw() == expected(op, i).raw) << a_[i] << symbol << b_[i];
      ASSERT_EQ(folded.type().fraction, expected(op, i).fraction);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Of, ExactArithmetic,
                         testing::Values(std::pair("int7", "int7"), std::pair("uint1", "int1"),
                                         std::pair("fixed24_10", "ufixed16_12"),
                                         std::pair("fixed64_32", "fixed64_32"),
                                         std::pair("ufixed63_20", "uint64")),
                         [](const auto& info) {
                           return info.param.first + "_" + info.param.second;
                         });

TEST(OddWidths, StayExactOnceTheyHaveGrownToAUsualOne) {
  Batch batch({{"A", array_of("int7", {63, -64, 0})}});
  batch.add("A(i) + A(i) + (A(i) + A(i))", {252, -256, 0});
  batch.add("int8(A(i) + A(i)) + int8(A(i) + A(i))", {-4, 0, 0});
  batch.add("int7(A(i) + A(i))", {-2, 0, 0});
  batch.add("-A(i)", {-63, 64, 0});
  batch.add("abs(A(i))", {63, 64, 0});
  batch.add("sign(A(i))", {1, -1, 0});
  batch.check();
}

TEST(WideResults, RoundOnceToEveryFloat) {
  // The second square is 1 + 2^-11 + 2^-24, which is a tie for float32 and just past one for
  // float16.
  Batch batch({{"A", array_of("ufixed64_32", {0x1p32L - 0x1p-32L, 1 + 0x1p-12L, 0x1p-32L})}});
  batch.add("float(A(i) * A(i))", {0x1p64, 1 + 0x1p-11, 0x1p-64});
  batch.add("float16(A(i) * A(i))", {INFINITY, 1 + 0x1p-10, 0});
  batch.add("bfloat16(A(i) * A(i))", {0x1p64, 1, 0x1p-64});
  batch.add("uint64(A(i) * A(i))", {0x1p64L - 2, 1, 0});
  batch.check();
}

TEST(Division, OfNegativesFloorsEverywhere) {
  Batch batch({{"X", array_of("int32", {-2, -1, 0, 1, 2})}});
  for (const std::string dividend : {"(i - 2)", "X(i)", "int7(X(i))", "int8(i - 2)"}) {
    batch.add(dividend + " % 5", {3, 4, 0, 1, 2});
    batch.add(dividend + " / 5", {-1, -1, 0, 0, 0});
    batch.add(dividend + " / 0", {0, 0, 0, 0, 0});
  }
  batch.add("X((i - 2) % 5)", {1, 2, -2, -1, 0});
  batch.add("(i - 2) / 5 < 0", {1, 1, 0, 0, 0});
  batch.check();

  const auto fold = [](Op op, int i) {
    const auto value = apply(op, typing::integer_literal(i - 2), typing::integer_literal(5));
    return typing::constant_value(value).value().real();
  };
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(fold(Op::Mod, i), std::vector({3, 4, 0, 1, 2})[i]);
    EXPECT_EQ(fold(Op::Div, i), i < 2 ? -1 : 0);
  }
}

class ShortArithmetic : public testing::TestWithParam<std::string> {};

TEST_P(ShortArithmetic, RoundsAfterEachOperation) {
  const Type type = type_of(GetParam());
  const std::vector<uint64_t> a = edge_bits(type);
  std::vector<uint64_t> b(a.size());
  for (size_t i = 0; i < a.size(); ++i) b[i] = a[(i % 2 == 0 ? i + 2 : i * 37) % a.size()];
  const auto round = [&](Exact value) { return expected_cast(Type::float64(), type, value); };

  Batch batch({{"A", array_of_bits(type, a)}, {"B", array_of_bits(type, b)}});
  const auto add = [&](const std::string& expression, const std::function<Exact(Exact, Exact)>& f) {
    std::vector<Exact> expected;
    for (size_t i = 0; i < a.size(); ++i) {
      expected.push_back(round(f(value_of_bits(type, a[i]), value_of_bits(type, b[i]))));
    }
    batch.add(expression, expected);
  };
  add("A(i) + B(i)", std::plus());
  add("A(i) / B(i)", std::divides());
  add("A(i) * B(i) - A(i)", [&](Exact x, Exact y) { return round(x * y) - x; });
  add("A(i) + B(i) - B(i)", [&](Exact x, Exact y) { return round(x + y) - y; });
  add("A(i) < B(i) ? -A(i) : abs(B(i))", [](Exact x, Exact y) { return x < y ? -x : std::abs(y); });
  add("max(A(i), B(i))", [](Exact x, Exact y) { return std::isnan(x) || x > y ? x : y; });
  batch.check();
}

INSTANTIATE_TEST_SUITE_P(In, ShortArithmetic, testing::Values("float16", "bfloat16"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace strop
