// Each op on matrices and vectors, against plain loops.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/frontend/ops.h"
#include "tests/ops/calls.h"

namespace strop {
namespace {

using Function = double (*)(double);

constexpr double kFloat32 = 1e-5;
constexpr double kFloat16 = 0x1p-11;

double sum_over(int64_t count, const std::function<double(int64_t)>& term) {
  double sum = 0;
  for (int64_t k = 0; k < count; ++k) sum += term(k);
  return sum;
}

double gelu(double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }

void expect_matmul(const Defines& parameters, const Data& a, const Data& b) {
  expect_op("matmul", parameters, {{"A", a}, {"B", b}},
            tabulate({a.shape[0], b.shape[1]}, [&](const Shape& at) {
              return sum_over(a.shape[1], [&](int64_t k) { return a(at[0], k) * b(k, at[1]); });
            }));
}

TEST(Matmul, MultipliesRaggedMatrices) {
  expect_matmul({}, random_data({13, 37}), random_data({37, 19}));
}

TEST(Matmul, AccumulatesNarrowTypesInWideOnes) {
  expect_matmul({{"type", "int8"}}, random_data({5, 67}, -128, 127, 1),
                random_data({67, 9}, -128, 127, 1));
  expect_matmul({{"type", "half"}}, random_data({5, 301}, 0, 8), random_data({301, 9}, 0, 8));
  expect_matmul({{"type", "fixed8_3"}}, random_data({3, 21}), random_data({21, 5}));
  expect_matmul({{"type", "int32"}, {"accumulator", "int64"}}, random_data({2, 9}, 0, 1e6, 1),
                random_data({9, 3}, 0, 1e6, 1));
}

TEST(Matmul, ComesTransposedAndBatched) {
  const Data a = random_data({7, 17});
  const Data b = random_data({19, 17});
  expect_op("matmul_transposed", {}, {{"A", a}, {"B", b}}, tabulate({7, 19}, [&](const Shape& at) {
              return sum_over(17, [&](int64_t k) { return a(at[0], k) * b(at[1], k); });
            }));

  const Data as = random_data({3, 5, 11});
  const Data bs = random_data({3, 11, 11});
  for (const bool transposed : {false, true}) {
    expect_op(transposed ? "batched_matmul_transposed" : "batched_matmul", {},
              {{"A", as}, {"B", bs}}, tabulate({3, 5, 11}, [&](const Shape& at) {
                return sum_over(11, [&](int64_t k) {
                  return as(at[0], at[1], k) *
                         (transposed ? bs(at[0], at[2], k) : bs(at[0], k, at[2]));
                });
              }));
  }
}

TEST(Linear, AddsTheBiasAndThenAppliesTheActivation) {
  const Data x = random_data({5, 9}, -1, 1);
  const Data w = random_data({19, 9}, -1, 1);
  const Data bias = random_data({19});
  const auto expect_linear = [&](const Defines& parameters, Function activation, double tolerance) {
    const Data expected = tabulate({5, 19}, [&](const Shape& at) {
      return activation(bias(at[1]) +
                        sum_over(9, [&](int64_t k) { return x(at[0], k) * w(at[1], k); }));
    });
    expect_op("linear", parameters, {{"X", x}, {"W", w}, {"bias", bias}}, expected, tolerance);
  };
  expect_linear({}, [](double y) { return y; }, 0);
  expect_linear({{"activation", "relu"}}, [](double y) { return std::max(y, 0.0); }, 0);
  expect_linear({{"activation", "gelu"}, {"type", "float16"}}, gelu, kFloat16);
}

TEST(Norms, NormalizeEachRow) {
  const Data x = random_data({5, 37}, 1, 9);
  const Data scale = random_data({37});
  const Data shift = random_data({37}, 10, 20);
  const auto mean_square = [&](int64_t r, double center) {
    return sum_over(37, [&](int64_t c) { return std::pow(x(r, c) - center, 2); }) / 37;
  };
  const auto expect_norms = [&](const Defines& parameters, double eps, double tolerance) {
    const Data layernorm = tabulate(x.shape, [&](const Shape& at) {
      const double mean = sum_over(37, [&](int64_t c) { return x(at[0], c); }) / 37;
      const double deviation = std::sqrt(mean_square(at[0], mean) + eps);
      return ((x(at[0], at[1]) - mean) / deviation * scale(at[1])) + shift(at[1]);
    });
    expect_op("layernorm", parameters, {{"X", x}, {"scale", scale}, {"shift", shift}}, layernorm,
              tolerance);
    const Data rms_norm = tabulate(x.shape, [&](const Shape& at) {
      return x(at[0], at[1]) / std::sqrt(mean_square(at[0], 0) + eps) * scale(at[1]);
    });
    expect_op("rms_norm", parameters, {{"X", x}, {"scale", scale}}, rms_norm, tolerance);
  };
  expect_norms({}, 1e-5, kFloat32);
  expect_norms({{"eps", "0.1"}, {"type", "double"}}, 0.1, 1e-13);
  expect_norms({{"eps", "2"}, {"type", "bfloat16"}}, 2, 0x1p-8);
}

TEST(Softmax, SurvivesLargeValues) {
  const Data x = random_data({3, 41}, 1000, 1008, 1);
  const Data expected = tabulate(x.shape, [&](const Shape& at) {
    return 1 / sum_over(41, [&](int64_t c) { return std::exp(x(at[0], c) - x(at[0], at[1])); });
  });
  expect_op("softmax", {}, {{"X", x}}, expected, 1e-7);
  expect_op("softmax", {{"type", "float16"}}, {{"X", x}}, expected, kFloat16 / 8);
}

TEST(Attention, MixesTheValuesThatEachQuerySees) {
  const Data q = random_data({2, 7, 5}, -2, 2);
  const Data k = random_data({2, 19, 5}, -2, 2);
  const Data v = random_data({2, 19, 9});
  for (const bool causal : {false, true}) {
    const Data expected = tabulate({2, 7, 9}, [&](const Shape& at) {
      const auto weight = [&](int64_t s) {
        const double dot =
            sum_over(5, [&](int64_t d) { return q(at[0], at[1], d) * k(at[0], s, d); });
        return std::exp(dot / std::sqrt(5));
      };
      const int64_t seen = causal ? at[1] + 1 : 19;
      return sum_over(seen, [&](int64_t s) { return weight(s) * v(at[0], s, at[2]); }) /
             sum_over(seen, weight);
    });
    expect_op("attention", {{"causal", causal ? "true" : "false"}}, {{"Q", q}, {"K", k}, {"V", v}},
              expected, kFloat32);
  }
}

TEST(Transpose, SwapsRowsAndColumns) {
  const Data x = random_data({19, 35}, -100, 100, 1);
  const Data expected = tabulate({35, 19}, [&](const Shape& at) { return x(at[1], at[0]); });
  expect_op("transpose", {}, {{"X", x}}, expected);
  expect_op("transpose", {{"type", "int8"}}, {{"X", x}}, expected);
}

TEST(Sum, AddsUpEachRowWithoutWrapping) {
  const Data x = random_data({3, 131}, 0, 255, 1);
  const Data expected = tabulate(
      {3}, [&](const Shape& at) { return sum_over(131, [&](int64_t c) { return x(at[0], c); }); });
  expect_op("sum", {}, {{"X", x}}, expected);
  expect_op("sum", {{"type", "uint8"}}, {{"X", x}}, expected);
}

TEST(Argmax, GivesTheFirstOfEqualMaxima) {
  const Data x = random_data({9, 67}, -20, -1, 1);
  const Data expected = tabulate({9}, [&](const Shape& at) {
    const auto row = x.values.begin() + (at[0] * 67);
    return static_cast<double>(std::max_element(row, row + 67) - row);
  });
  expect_op("argmax", {}, {{"X", x}}, expected);
  expect_op("argmax", {{"type", "int8"}}, {{"X", x}}, expected);
}

TEST(Argmax, TakesNanForTheLargestAndRefusesEmptyRows) {
  const Data x{{4, 3},
               {INFINITY, NAN, NAN, NAN, 5, 6, -INFINITY, -INFINITY, -INFINITY, -1, -0.0, 0}};
  expect_op("argmax", {}, {{"X", x}}, vector_of({1, 0, 0, 1}));
  EXPECT_THROW(specialize(op_program("argmax"), {{"R", 1}, {"C", 0}}), InputError);
}

TEST(Embedding, CopiesRowsAndReportsAStrayId) {
  const Data table = random_data({7, 19});
  const Data ids = vector_of({6, 0, 3, 3, 1});
  const Data expected = tabulate(
      {5, 19}, [&](const Shape& at) { return table(static_cast<int64_t>(ids(at[0])), at[1]); });
  expect_op("embedding", {}, {{"table", table}, {"ids", ids}}, expected);
  expect_op("embedding", {{"type", "half"}, {"id_type", "uint8"}}, {{"table", table}, {"ids", ids}},
            expected);
  for (const double id : {-1, 7}) {
    const NamedData inputs{{"table", table}, {"ids", vector_of({2, id})}};
    EXPECT_EQ(call(op_program("embedding"), inputs, Build::ForAnySizes).status, STROP_OUT_OF_RANGE);
  }
}

TEST(Elementwise, EachFunctionOfOneValueIsWhatItsNameSays) {
  const std::map<std::string, Function> functions{
      {"abs", std::fabs},
      {"ceil", std::ceil},
      {"cos", std::cos},
      {"erf", std::erf},
      {"exp", std::exp},
      {"floor", std::floor},
      {"gelu", gelu},
      {"gelu_tanh",
       [](double x) {
         return x / 2 *
                (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + (0.044715 * x * x * x))));
       }},
      {"identity", [](double x) { return x; }},
      {"log", std::log},
      {"neg", [](double x) { return -x; }},
      {"relu", [](double x) { return x < 0 ? 0 : x; }},
      {"round", std::nearbyint},
      {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
      {"sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
      {"sign", [](double x) { return x == 0 ? 0 : x / std::fabs(x); }},
      {"silu", [](double x) { return x / (1 + std::exp(-x)); }},
      {"sin", std::sin},
      {"sqrt", std::sqrt},
      {"tanh", std::tanh},
      {"trunc", std::trunc}};
  const Data x =
      tabulate({67}, [](const Shape& at) { return at[0] == 66 ? NAN : (at[0] / 4.0) - 8; });
  for (const auto& [name, function] : functions) {
    expect_op(name, {}, {{"X", x}},
              tabulate(x.shape, [&](const Shape& at) { return function(x(at[0])); }), kFloat32);
  }
}

TEST(Elementwise, EachFunctionOfTwoValuesIsWhatItsNameSays) {
  const NamedData inputs{{"A", vector_of({2, -3, NAN})}, {"B", vector_of({4, 2, 1})}};
  const std::map<std::string, Values> results{{"add", {6, -1, NAN}},    {"sub", {-2, -5, NAN}},
                                              {"mul", {8, -6, NAN}},    {"div", {0.5, -1.5, NAN}},
                                              {"maximum", {4, 2, NAN}}, {"minimum", {2, -3, NAN}},
                                              {"pow", {16, 9, NAN}}};
  for (const auto& [name, result] : results)
    expect_op(name, {}, inputs, vector_of(result), kFloat32);
}

TEST(Elementwise, KeepsTheElementType) {
  const NamedData pair{{"A", vector_of({100, -7})}, {"B", vector_of({100, 2})}};
  expect_op("add", {{"type", "int8"}}, pair, vector_of({-56, -5}));
  expect_op("div", {{"type", "int13"}}, pair, vector_of({1, -4}));
  expect_op("relu", {{"type", "uint64"}}, {{"X", vector_of({0x1p63})}}, vector_of({0x1p63}));
  expect_op("abs", {{"type", "fixed8_4"}}, {{"X", vector_of({-1.75})}}, vector_of({1.75}));
  expect_op("exp", {{"type", "float64"}}, {{"X", vector_of({1})}}, vector_of({std::numbers::e}),
            1e-15);
}

TEST(Cast, RoundsOrSaturates) {
  const NamedData inputs{{"X", vector_of({2049, -2.75, 1e6, NAN})}};
  expect_op("cast", {}, inputs, vector_of({2048, -2.75, INFINITY, NAN}));
  expect_op("cast", {{"from", "double"}, {"to", "int8"}}, inputs, vector_of({127, -2, 127, 0}));
}

}  // namespace
}  // namespace strop
