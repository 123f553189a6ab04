#include <algorithm>
#include <cmath>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

using testing::ElementsAre;

TEST(Application, OneFunctionMixesItsOwnStagesWithTheLibrarys) {
  const Extents shape{100, 10, 10, 10};
  Builder k;
  const Tensor x = k.placeholder({100, 10, 10, 10}, "x");
  const Tensor scale = k.placeholder({10}, "scale");
  const Tensor bias = k.placeholder({10}, "bias");
  const Tensor mean = k.placeholder({10}, "mean");
  const Tensor variance = k.placeholder({10}, "variance");
  const Tensor by_hand = k.compute(x.shape(), [&](const Indices& at) {
    const Expr& c = at[1];
    return ((x(at) - mean[c]) * scale[c] / sqrt(variance[c] + 0.1)) + bias[c];
  });
  const Tensor normed =
      k.apply(op("batch_norm", {{"eps", "0.1"}}), {x, scale, bias, mean, variance});
  const Tensor pooled =
      k.apply(op("max_pool2d", {{"window", "3"}, {"stride", "1"}, {"padding", "1"}}), {x});
  EXPECT_EQ(to_integers(pooled.shape()), shape);

  const Floats xs = random_reals(100'000, -10, 2);
  const Floats scales = random_reals(10, -2, 2, 2);
  const Floats biases = random_reals(10, -1, 1, 3);
  const Floats means = random_reals(10, -1, 1, 4);
  const Floats variances = random_reals(10, 0, 4, 5);
  const Buffer first = poisoned(float32, shape);
  const Buffer second = poisoned(float32, shape);
  const Floats third =
      output<float>(k.function("three", {x, scale, bias, mean, variance, by_hand, normed, pooled}),
                    {Buffer(xs, shape), Buffer(scales), Buffer(biases), Buffer(means),
                     Buffer(variances), first, second},
                    shape);

  const std::vector<double> norm = tabulated(xs.size(), [&](size_t i) {
    const size_t c = i / 100 % 10;
    return ((double{xs[i]} - means[c]) * scales[c] / std::sqrt(variances[c] + 0.1)) + biases[c];
  });
  expect_close(contents<float>(first), norm);
  expect_close(contents<float>(second), norm);
  EXPECT_EQ(third, tabulated(xs.size(), [&](size_t i) {
              const int row = static_cast<int>(i / 10 % 10);
              const int column = static_cast<int>(i % 10);
              float largest = xs[i];
              for (int h = std::max(row - 1, 0); h <= std::min(row + 1, 9); ++h) {
                for (int w = std::max(column - 1, 0); w <= std::min(column + 1, 9); ++w) {
                  largest = std::max(largest, xs[(i / 100 * 100) + (h * 10) + w]);
                }
              }
              return largest;
            }));
}

TEST(Application, AveragePoolingTakesFourPaddingsCeilModeAndExclusive) {
  const auto pooled = [](const std::string& exclusive) {
    Builder k;
    const Tensor x = k.placeholder({1, 1, k.var("h"), k.var("w")});
    const Tensor y = k.apply(op("avg_pool2d", {{"pad_top", "1"},
                                               {"pad_bottom", "0"},
                                               {"pad_left", "0"},
                                               {"pad_right", "1"},
                                               {"ceil_mode", "true"},
                                               {"exclusive", exclusive}}),
                             {x});
    return output<float>(k.function("pool", {x, y}),
                         {Buffer(Floats{1, 2, 3, 4, 5, 6, 7, 8, 9}, {1, 1, 3, 3})}, {1, 1, 2, 2});
  };
  EXPECT_THAT(pooled("true"), ElementsAre(1.5, 3, 6, 7.5));
  EXPECT_THAT(pooled("false"), ElementsAre(0.75, 0.75, 6, 3.75));
}

TEST(Application, ADefTakesScalarsAndGivesSeveralOutputs) {
  const Function def = Notation(R"(
      def window(int32(N) X, int32 gain) -> (Y, total) {
        T(i) = X(i) + X(i + 1)
        Y(i) = T(i) * gain
        total +=! Y(i)
      })")
                           .function();
  Builder k(kInt);
  const Tensor x = k.placeholder({k.var("n")});
  const std::vector<Tensor> once = k.apply_all(def, {x, 2}, {"once", "unused"});
  const std::vector<Tensor> twice = k.apply_all(def, {once[0], x(0) + 1}, {"twice", "total"});
  const Function function = k.function("windows", {x, twice[1]});
  EXPECT_THAT(Schedule::naive(function).stages(),
              testing::IsSupersetOf({"once.T", "once", "twice.T", "twice", "total"}));
  EXPECT_THAT(output<int32_t>(function, {Buffer(Ints{2, 3, 5, 7})}, {}),
              ElementsAre((10 + 16 + 16 + 24) * 3));
}

TEST(Application, SizesThatMustAgreeAreCheckedAtTheCall) {
  Builder k;
  const Tensor a = k.placeholder({k.var("m"), k.var("d")}, "A");
  const Tensor b = k.placeholder({k.var("e"), k.var("n")}, "B");
  const Kernel kernel = compiled(k.function("product", {a, b, k.apply(op("matmul"), {a, b})}));
  const Buffer row(Floats{1, 2}, {1, 2});
  EXPECT_THAT(output<float>(kernel, {row, Buffer(Floats{3, 4}, {2, 1})}, {1, 1}), ElementsAre(11));
  expect_error("dimension 0 of `B` is `e`", [&] { kernel.run({row, Buffer(float32, {3, 1})}); });
  expect_error("dimension 0 of `B` is `e`", [&] { kernel.run({row, Buffer(float32, {1, 1})}); });
}

/// Adds the running sums of `X` into `Y`, up to the first negative value.
Function add_running_sums() {
  Builder k(kInt);
  const Tensor x = k.placeholder({k.var("n")}, "X");
  const Tensor y = k.placeholder({k.var("n")}, "Y");
  const Tensor weight = k.const_tensor({1});
  k.mutate({}, [&] {
    Local total = k.local(0);
    k.for_(0, k.var("n"), [&](const Expr& i) {
      k.if_(x(i) < 0, [&] { k.break_(); });
      total += x(i) * weight(0);
      y(i) += total;
    });
  });
  return k.function("add_running_sums", {x, y});
}

TEST(Application, AKernelOfStatementsChangesItsArgumentInPlace) {
  Builder k(kInt);
  const Tensor a = k.placeholder({4});
  const Tensor b = k.placeholder({k.var("m")});
  k.apply(add_running_sums(), {a, b});
  k.apply(add_running_sums(), {b, b});
  const Buffer result(Ints{10, 20, 30, 40});
  compiled(k.function("twice", {a, b}))({Buffer(Ints{1, 2, -1, 4}), result});
  EXPECT_THAT(contents<int32_t>(result), ElementsAre(11 + 11, 23 + 34, 30 + 64, 40 + 104));
}

TEST(Application, ABadCallIsRefusedAtItsLine) {
  Builder k;
  const Tensor a = k.placeholder({2, 3}, "A");
  const Tensor v = k.placeholder({1}, "V");
  const Tensor whole = k.const_tensor({1, 2}, {"W", kInt});
  const Function matmul = op("matmul");
  const Function third = Notation("def third(float(N) X) -> (y) { y = X(2) }").function();
  const Function pair = Notation("def pair(int32 x) -> (y, z) { y = x  z = x }").function();
  expect_error("takes 2 inputs, `A` and `B`, but is given 1", [&] { k.apply(matmul, {a}); });
  expect_error("is `2`, and `B` of `matmul` needs `3`", [&] { k.apply(matmul, {a, a}); });
  expect_error("`V` is float32 of rank 1", [&] { k.apply(matmul, {a, v}); });
  expect_error("`W` is int32 of rank 1", [&] { k.apply(third, {whole}); });
  expect_error("is given the value `2`", [&] { k.apply(third, {2}); });
  expect_error("in `third`, `X(2)` reads past the end", [&] { k.apply(third, {v}); });
  expect_error("has 2 outputs", [&] { k.apply(pair, {1}); });
  expect_error("`2.5` is float32: cast it", [&] { k.apply_all(pair, {2.5}); });
  expect_error("but is given 1 name", [&] { k.apply_all(pair, {2}, {"y"}); });
  expect_error("`W` is a constant", [&] { k.apply(add_running_sums(), {whole, whole}); });
  expect_error("inside a body", [&] { k.mutate({}, [&] { k.apply_all(pair, {2}); }); });
}

}  // namespace
}  // namespace strop::dsl
