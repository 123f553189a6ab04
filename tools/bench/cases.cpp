#include "tools/bench/cases.h"

#include <algorithm>
#include <filesystem>

#include "core/support/error.h"
#include "core/support/text.h"

namespace strop::bench {
namespace {

constexpr Group kLarge{"Large matmul", 1.0, 0.95};
constexpr Group kModel{"Model matmul", 1.05, 0.95};
constexpr Group kSmall{"Small, skinny, odd", 1.2, 0.95};
constexpr Group kLayernorm{"Layernorm", 1.5, 1.15};
constexpr Group kSoftmax{"Softmax", 2.0, 1.5};
constexpr Group kFused{"Fused", 1.35, 1.1};
constexpr Group kConvolution{"Convolution", 1.1, 0.9};
constexpr Group kPooling{"Pooling", 1.0, 1.0};
constexpr Group kElementwise{"Elementwise", 1.0, 1.0};
constexpr Group kPacked{"Packed weights", 1.0, 0.95};

/// A kernel, with its size symbols in the order in which a case gives their values.
struct Family {
  std::string kernel;
  std::vector<std::string> symbols;
  Defines defines;

  Case operator()(const Group& group, const std::vector<int64_t>& values,
                  Tier tier = Tier::Suite) const {
    Case item{.group = group, .kernel = kernel, .defines = defines, .tier = tier};
    for (const int64_t value : values)
      item.sizes.emplace_back(symbols.at(item.sizes.size()), value);
    return item;
  }

  Case packed(const std::string& weights, const std::vector<int64_t>& values) const {
    Case item = (*this)(kPacked, values, Tier::Packed);
    item.constant = weights;
    return item;
  }
};

}  // namespace

std::vector<Case> all_cases() {
  const Family matmul{"examples/matmul.tc", {"M", "N", "K"}};
  const Family matmul_transposed{"examples/matmul_transposed.tc", {"M", "N", "K"}};
  const Family batched_matmul{"batched_matmul", {"G", "M", "N", "K"}};
  const Family batched_transposed{"batched_matmul_transposed", batched_matmul.symbols};
  const Family linear_gelu{"linear", {"M", "N", "K"}, {{"activation", "gelu"}}};
  const Family linear_relu{"examples/linear_relu.tc", {"M", "N", "K"}};
  const Family attention{"attention", {"G", "L", "S", "D", "E"}};
  const Family layernorm{"examples/layernorm.tc", {"R", "C"}};
  const Family residual_layernorm{"examples/residual_layernorm.tc", {"R", "C"}};
  const Family rms_norm{"rms_norm", {"R", "C"}};
  const Family softmax{"examples/softmax.tc", {"R", "C"}};
  const Family conv{"conv2d", {"N", "C", "H", "W", "F", "KH", "KW"}, {{"padding", "1"}}};
  const Family strided_conv{"conv2d", conv.symbols, {{"padding", "1"}, {"stride", "2"}}};
  const Family depthwise{"depthwise_conv2d", {"N", "C", "H", "W", "KH", "KW"}, conv.defines};
  const Family max_pool{
      "max_pool2d", {"N", "C", "H", "W"}, {{"padding", "1"}, {"stride", "2"}, {"window", "3"}}};
  const Family exp{"exp", {"N"}};
  const Family tanh{"tanh", {"N"}};

  using enum Tier;
  return {
      matmul(kLarge, {512, 512, 512}),
      matmul(kLarge, {1024, 1024, 1024}, Short),
      matmul(kLarge, {2048, 2048, 2048}),
      matmul(kModel, {128, 768, 768}),
      matmul(kModel, {128, 3072, 768}, Short),
      matmul(kModel, {128, 768, 3072}),
      matmul_transposed(kModel, {128, 768, 768}),
      matmul_transposed(kModel, {128, 3072, 768}),
      matmul_transposed(kModel, {128, 768, 3072}),
      matmul(kSmall, {32, 32, 32}),
      matmul(kSmall, {64, 64, 64}),
      matmul(kSmall, {128, 128, 128}),
      matmul(kSmall, {1, 4096, 4096}),
      matmul(kSmall, {8, 4096, 1024}, Short),
      matmul(kSmall, {16384, 64, 64}),
      matmul(kSmall, {509, 251, 1021}, Short),
      batched_matmul(kSmall, {12, 128, 128, 64}),
      layernorm(kLayernorm, {128, 768}),
      layernorm(kLayernorm, {4096, 768}, Short),
      layernorm(kLayernorm, {512, 4096}),
      layernorm(kLayernorm, {16384, 64}),
      softmax(kSoftmax, {1536, 128}, Short),
      softmax(kSoftmax, {64, 32000}),
      linear_gelu(kFused, {128, 3072, 768}),
      residual_layernorm(kFused, {4096, 768}),
      attention(kFused, {12, 512, 512, 64, 64}),
      conv(kConvolution, {1, 64, 56, 56, 64, 3, 3}),
      strided_conv(kConvolution, {1, 128, 28, 28, 256, 3, 3}),
      depthwise(kConvolution, {1, 144, 56, 56, 3, 3}),
      max_pool(kPooling, {1, 64, 112, 112}),
      exp(kElementwise, {1 << 20}),
      tanh(kElementwise, {1 << 20}),

      matmul.packed("B", {128, 3072, 768}),
      matmul.packed("B", {8, 4096, 1024}),
      matmul_transposed.packed("B", {128, 768, 3072}),
      linear_gelu.packed("W", {128, 3072, 768}),
      strided_conv.packed("filters", {1, 128, 28, 28, 256, 3, 3}),

      // These were picked before any of them was measured. Once the compiler has been changed for
      // the sake of one, it belongs to the suite, and a new one takes its place.
      matmul(kLarge, {1536, 1280, 896}, HeldOut),
      matmul(kModel, {384, 1024, 4096}, HeldOut),
      matmul_transposed(kModel, {197, 2304, 768}, HeldOut),
      matmul(kSmall, {48, 80, 96}, HeldOut),
      matmul(kSmall, {4, 2048, 5632}, HeldOut),
      layernorm(kLayernorm, {2048, 1280}, HeldOut),
      softmax(kSoftmax, {1024, 1000}, HeldOut),
      attention(kFused, {16, 256, 256, 80, 80}, HeldOut),
      conv(kConvolution, {1, 128, 28, 28, 128, 3, 3}, HeldOut),
      depthwise(kConvolution, {1, 192, 28, 28, 3, 3}, HeldOut),
      linear_relu(kModel, {256, 1024, 1024}, HeldOut),
      rms_norm(kLayernorm, {1024, 2048}, HeldOut),
      batched_transposed(kSmall, {8, 197, 197, 64}, HeldOut),
  };
}

std::string Case::operation() const { return std::filesystem::path(kernel).stem(); }

std::string Case::name() const {
  std::vector<std::string> values;
  for (const auto& [symbol, value] : sizes) values.push_back(std::to_string(value));
  std::string text = operation() + " " + join(values, "x");
  for (const char* variant : {"activation", "stride"}) {
    if (defines.contains(variant)) text += fmt::format(" {}={}", variant, defines.at(variant));
  }
  return constant.empty() ? text : text + " constant=" + constant;
}

Case find_case(const std::string& name) {
  const std::vector<Case> cases = all_cases();
  const auto found = std::ranges::find(cases, name, &Case::name);
  if (found == cases.end()) throw InputError("there is no case `{}`: --list names them", name);
  return *found;
}

}  // namespace strop::bench
