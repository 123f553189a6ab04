// Each op on NCHW images, against plain loops.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/frontend/ops.h"
#include "tests/ops/calls.h"

namespace strop {
namespace {

/// How windows move along one axis of an image.
struct Sweep {
  int64_t window = 1;
  int64_t stride = 1;
  int64_t before = 0;
  int64_t after = 0;
  int64_t dilation = 1;

  int64_t cell(int64_t position, int64_t k) const {
    return (position * stride) + (k * dilation) - before;
  }

  /// PyTorch's rule: rounding up adds no window that starts past the image.
  int64_t positions(int64_t length, bool ceil_mode = false) const {
    const auto room = static_cast<double>(before + length + after - (dilation * (window - 1)) - 1);
    const double steps = room / static_cast<double>(stride);
    const auto count = static_cast<int64_t>(ceil_mode ? std::ceil(steps) : std::floor(steps)) + 1;
    return std::max<int64_t>(ceil_mode && cell(count - 1, 0) >= length ? count - 1 : count, 0);
  }
};

Defines parameters_of(const Sweep& down, const Sweep& across, Defines others) {
  const std::map<std::string, int64_t> numbers{
      {"stride_h", down.stride},   {"pad_top", down.before},    {"pad_bottom", down.after},
      {"stride_w", across.stride}, {"pad_left", across.before}, {"pad_right", across.after}};
  for (const auto& [name, number] : numbers) others[name] = std::to_string(number);
  return others;
}

bool is_inside(const Data& image, int64_t row, int64_t column) {
  return row >= 0 && row < image.shape[2] && column >= 0 && column < image.shape[3];
}

/// Filters of rank 3 are depthwise.
Data convolve(const Data& x, const Data& filters, const Sweep& down, const Sweep& across) {
  const bool depthwise = filters.shape.size() == 3;
  const Shape shape{x.shape[0], filters.shape[0], down.positions(x.shape[2]),
                    across.positions(x.shape[3])};
  return tabulate(shape, [&](const Shape& at) {
    double sum = 0;
    for (int64_t c = 0; c < x.shape[1]; ++c) {
      for (int64_t ky = 0; ky < down.window; ++ky) {
        for (int64_t kx = 0; kx < across.window; ++kx) {
          const int64_t row = down.cell(at[2], ky);
          const int64_t column = across.cell(at[3], kx);
          if (!is_inside(x, row, column) || (depthwise && c != at[1])) continue;
          sum += x(at[0], c, row, column) *
                 (depthwise ? filters(c, ky, kx) : filters(at[1], c, ky, kx));
        }
      }
    }
    return sum;
  });
}

enum class Pooling : uint8_t { Maximum, Mean, ExclusiveMean };

Data pool(const Data& x, Pooling pooling, const Sweep& down, const Sweep& across, bool ceil_mode) {
  const Shape shape{x.shape[0], x.shape[1], down.positions(x.shape[2], ceil_mode),
                    across.positions(x.shape[3], ceil_mode)};
  return tabulate(shape, [&](const Shape& at) {
    Values cells;
    for (int64_t ky = 0; ky < down.window; ++ky) {
      for (int64_t kx = 0; kx < across.window; ++kx) {
        const int64_t row = down.cell(at[2], ky);
        const int64_t column = across.cell(at[3], kx);
        if (is_inside(x, row, column)) {
          cells.push_back(x(at[0], at[1], row, column));
        } else if (pooling == Pooling::Mean && row < x.shape[2] + down.after &&
                   column < x.shape[3] + across.after) {
          cells.push_back(0);
        }
      }
    }
    if (pooling == Pooling::Maximum) return std::ranges::max(cells);
    return std::accumulate(cells.begin(), cells.end(), 0.0) / static_cast<double>(cells.size());
  });
}

TEST(Conv2d, SlidesWithStridePaddingAndDilation) {
  const Data x = random_data({2, 3, 9, 21}, -9, 9, 1);
  const Sweep down{.window = 3, .stride = 2, .before = 1, .after = 4, .dilation = 2};
  const Sweep across{.window = 2, .stride = 1, .before = 3, .after = 0, .dilation = 3};
  for (const std::string op : {"conv2d", "depthwise_conv2d"}) {
    const Data filters = random_data(op == "conv2d" ? Shape{5, 3, 3, 2} : Shape{3, 3, 2}, -9, 9, 1);
    const NamedData inputs{{"X", x}, {"filters", filters}};
    expect_op(op, {}, inputs, convolve(x, filters, {3}, {2}));
    expect_op(op, {{"stride", "2"}, {"padding", "1"}, {"type", "int8"}}, inputs,
              convolve(x, filters, {3, 2, 1, 1}, {2, 2, 1, 1}));
    expect_op(op, parameters_of(down, across, {{"dilation", "2"}, {"dilation_w", "3"}}), inputs,
              convolve(x, filters, down, across));
  }
}

TEST(Conv2d, AFilterLargerThanTheImageFitsNowhere) {
  expect_op("conv2d", {},
            {{"X", random_data({1, 1, 2, 4})}, {"filters", random_data({1, 1, 4, 3})}},
            {{1, 1, 0, 2}});
}

TEST(Pooling, WindowsDoNotOverlapByDefault) {
  const NamedData inputs{{"X", {{1, 1, 2, 5}, {1, 2, 3, 4, 50, 5, 6, -7, -8, 60}}}};
  expect_op("max_pool2d", {}, inputs, {{1, 1, 1, 2}, {6, 4}});
  expect_op("avg_pool2d", {}, inputs, {{1, 1, 1, 2}, {3.5, -2}});
  expect_op("avg_pool2d", {{"ceil_mode", "true"}}, inputs, {{1, 1, 1, 3}, {3.5, -2, 55}});
  expect_op("max_pool2d", {{"window_h", "1"}, {"window_w", "5"}}, inputs, {{1, 1, 2, 1}, {50, 60}});
}

TEST(Pooling, TakesFourPaddingsAndEitherRounding) {
  const Data x = random_data({2, 3, 8, 19}, -9, -1);
  const Sweep down{.window = 3, .stride = 2, .before = 0, .after = 2};
  const Sweep across{.window = 4, .stride = 3, .before = 1, .after = 1};
  for (const bool ceil_mode : {false, true}) {
    Defines parameters = parameters_of(
        down, across, {{"window_h", "3"}, {"window_w", "4"}, {"ceil_mode", ceil_mode ? "1" : "0"}});
    expect_op("max_pool2d", parameters, {{"X", x}},
              pool(x, Pooling::Maximum, down, across, ceil_mode));
    expect_op("avg_pool2d", parameters, {{"X", x}}, pool(x, Pooling::Mean, down, across, ceil_mode),
              1e-6);
    parameters["exclusive"] = "true";
    expect_op("avg_pool2d", parameters, {{"X", x}},
              pool(x, Pooling::ExclusiveMean, down, across, ceil_mode), 1e-6);
  }
}

TEST(Pooling, PaddingNeverWinsAMaximum) {
  const std::map<std::string, double> lowest{
      {"float32", -INFINITY}, {"float16", -INFINITY}, {"int8", -128}, {"uint8", 0}};
  for (const auto& [type, value] : lowest) {
    const Data x{{1, 1, 2, 2}, Values(4, value)};
    expect_op("max_pool2d", {{"window", "3"}, {"stride", "1"}, {"padding", "1"}, {"type", type}},
              {{"X", x}}, x);
  }
}

TEST(Pooling, CountsWindowsAsPyTorchDoes) {
  for (int64_t code = 0; code < 3 * 4 * 3 * 2; ++code) {
    const int64_t window = (code % 3) + 1;
    const int64_t padding = code / 12 % 3 % window;
    const Sweep sweep{window, (code / 3 % 4) + 1, padding, padding};
    const bool ceil_mode = code >= 36;
    const Defines parameters = parameters_of(
        sweep, sweep, {{"window", std::to_string(window)}, {"ceil_mode", ceil_mode ? "1" : "0"}});
    const Program program = op_program("max_pool2d", parameters);
    for (int64_t length = 1; length <= 9; ++length) {
      const Program fixed = specialize(program, {{"N", 1}, {"C", 1}, {"H", length}, {"W", length}});
      const int64_t count = sweep.positions(length, ceil_mode);
      EXPECT_EQ(constant_shape(fixed.tensor(fixed.parameters.back().tensor())),
                Shape({1, 1, count, count}))
          << testing::PrintToString(parameters) << " over " << length;
    }
  }
}

TEST(BatchNorm, UsesEachChannelsStatistics) {
  const Data x = random_data({2, 3, 5, 7});
  const Data scale = vector_of({2, -1, 0.5});
  const Data shift = vector_of({10, 20, 30});
  const Data mean = vector_of({1, -2, 3});
  const Data variance = vector_of({4, 0.25, 0});
  const NamedData inputs{
      {"X", x}, {"scale", scale}, {"shift", shift}, {"mean", mean}, {"variance", variance}};
  for (const auto& [parameters, eps] :
       {std::pair(Defines{}, 1e-5), std::pair(Defines{{"eps", "0.1"}}, 0.1)}) {
    const Data expected = tabulate(x.shape, [&](const Shape& at) {
      const int64_t c = at[1];
      return ((x(at[0], c, at[2], at[3]) - mean(c)) * scale(c) / std::sqrt(variance(c) + eps)) +
             shift(c);
    });
    expect_op("batch_norm", parameters, inputs, expected, 1e-5);
  }
}

}  // namespace
}  // namespace strop
