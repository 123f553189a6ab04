// oneDNN's primitives for each operation.

#include <algorithm>
#include <array>

#include "tools/bench/peers/libraries.h"
#include "tools/bench/peers/products.h"

namespace strop::bench {
namespace {

using Handle = Dnnl::Handle;
using Format = Dnnl::Format;
using enum Dnnl::Role;

constexpr int kDirectConvolution = 1;
constexpr int kMaxPooling = 0x1ff;
constexpr unsigned kUseScale = 2;
constexpr unsigned kUseShift = 4;
constexpr unsigned kRootMeanSquare = 0x20;
constexpr float kEpsilon = 1e-5F;

/// The layouts in which a primitive may work on images, which come and go as NCHW.
constexpr std::array kImageFormats{
    std::pair("plain", Format::Nchw), std::pair("nhwc", Format::Nhwc),
    std::pair("nChw8c", Format::Blocked8), std::pair("nChw16c", Format::Blocked16)};

/// With `reordered`, oneDNN picks the layout of B.
Call matmul(const Dnnl& dnnl, bool reordered, const Epilogue& epilogue, const Product& p) {
  const Shape b_shape{p.batch, p.k, p.n};
  const Handle a = dnnl.row_major({p.batch, p.m, p.k});
  const Handle b =
      p.transposed ? dnnl.strided(b_shape, {p.k * p.n, 1, p.k}) : dnnl.row_major(b_shape);
  const Handle c = dnnl.row_major({p.batch, p.m, p.n});
  const Handle bias = epilogue.bias != nullptr ? dnnl.row_major({1, 1, p.n}) : nullptr;
  const Handle inner_b = reordered ? dnnl.formatted(b_shape, Format::Any) : b;
  const Handle attributes = p.scale == 1 ? dnnl.attributes(epilogue.activation)
                                         : dnnl.attributes(Dnnl::Activation::Linear, p.scale);
  std::vector<Dnnl::Operand> operands{
      {Source, a, p.a}, {Weights, b, p.b, p.constant}, {Destination, c, p.c}};
  if (bias) operands.push_back({Bias, bias, epilogue.bias});
  return dnnl.prepare(
      dnnl.describe("matmul", a.get(), inner_b.get(), bias.get(), c.get(), attributes.get()),
      operands);
}

Call sgemm(const Dnnl& dnnl, const Product& p) {
  if (p.batch > 1) return {};
  auto* gemm =
      dnnl.library()
          .function<int(char, char, int64_t, int64_t, int64_t, float, const float*, int64_t,
                        const float*, int64_t, float, float*, int64_t)>("dnnl_sgemm");
  return [=] {
    gemm('N', p.transposed ? 'T' : 'N', p.m, p.n, p.k, p.scale, p.a, p.k, p.b, p.b_stride(), 0, p.c,
         p.n);
  };
}

std::vector<Route> matmul_routes(const Dnnl& dnnl, const Problem& problem) {
  std::vector<Route> routes =
      product_routes(problem,
                     {{"matmul", std::bind_front(matmul, dnnl, false, Epilogue{})},
                      {"reorder + matmul", std::bind_front(matmul, dnnl, true, Epilogue{})},
                      {"gemm", std::bind_front(sgemm, dnnl)}},
                     dnnl);
  if (const std::optional<Epilogue> epilogue = epilogue_of(problem)) {
    routes.push_back({"post-ops", matmul(dnnl, false, *epilogue, product_of(problem))});
    routes.push_back({"reorder + post-ops", matmul(dnnl, true, *epilogue, product_of(problem))});
  }
  return routes;
}

/// With no shift, it is by the root mean square.
Call normalize(const Dnnl& dnnl, const Problem& problem, float* in, float* scale, float* shift) {
  const Handle rows = dnnl.row_major(problem.output_shape());
  const Handle row = dnnl.row_major({problem.size("C")});
  std::vector<Dnnl::Operand> operands{
      {Source, rows, in}, {Scale, row, scale}, {Destination, rows, problem.output().data()}};
  if (shift != nullptr) operands.push_back({Shift, row, shift});
  const unsigned flags = kUseScale | (shift != nullptr ? kUseShift : kRootMeanSquare);
  return dnnl.prepare(
      dnnl.describe("layer_normalization_forward", Dnnl::kForwardInference, rows.get(), rows.get(),
                    /*statistics=*/nullptr, kEpsilon, flags, dnnl.attributes().get()),
      operands);
}

/// What convolution and pooling share.
struct Window {
  Window(const Dnnl& dnnl, const Problem& problem, Format format)
      : source(dnnl.formatted(problem.shape(0), format)),
        destination(dnnl.formatted(problem.output_shape(), format)),
        strides(2, problem.parameter("stride", 1)),
        padding(2, problem.parameter("padding", 0)),
        operands{{Source, dnnl.row_major(problem.shape(0)), problem.input(0)},
                 {Destination, dnnl.row_major(problem.output_shape()), problem.output().data()}} {}

  Handle source, destination;
  Shape strides, padding;
  Shape no_dilation{0, 0};
  std::vector<Dnnl::Operand> operands;
};

Call convolution(const Dnnl& dnnl, const Problem& problem, Format format) {
  Window window(dnnl, problem, format);
  Shape filters = problem.shape(1);
  // A depthwise convolution has a group for each channel, with one input and one output.
  if (filters.size() == 3) filters.insert(filters.begin() + 1, {1, 1});
  window.operands.push_back(
      {Weights, dnnl.row_major(filters), problem.input(1), problem.is_constant(1)});
  return dnnl.prepare(
      dnnl.describe("convolution_forward", Dnnl::kForwardInference, kDirectConvolution,
                    window.source.get(), dnnl.formatted(filters, Format::Any).get(),
                    /*bias=*/nullptr, window.destination.get(), window.strides.data(),
                    window.no_dilation.data(), window.padding.data(), window.padding.data(),
                    dnnl.attributes().get()),
      window.operands);
}

Call max_pooling(const Dnnl& dnnl, const Problem& problem, Format format) {
  const Window window(dnnl, problem, format);
  const Shape extent(2, problem.parameter("window", 2));
  return dnnl.prepare(
      dnnl.describe("pooling_forward", Dnnl::kForwardInference, kMaxPooling, window.source.get(),
                    window.destination.get(), window.strides.data(), extent.data(),
                    window.no_dilation.data(), window.padding.data(), window.padding.data(),
                    dnnl.attributes().get()),
      window.operands);
}

std::vector<Route> image_routes(const Dnnl& dnnl, const Problem& problem,
                                decltype(&convolution) prepare) {
  std::vector<Route> routes;
  for (const auto& [name, format] : kImageFormats) {
    routes.push_back({name, prepare(dnnl, problem, format)});
  }
  return routes;
}

std::vector<Route> routes(const Dnnl& dnnl, const Problem& problem) {
  const std::string& operation = problem.operation();
  const auto in = [&](size_t position) { return problem.input(position); };
  const Shape shape = problem.output_shape();
  float* out = problem.output().data();
  if (operation == "softmax") return {{"", dnnl.softmax(shape, in(0), out)}};
  if (operation == "layernorm") return {{"", normalize(dnnl, problem, in(0), in(1), in(2))}};
  if (operation == "rms_norm") return {{"", normalize(dnnl, problem, in(0), in(1), nullptr)}};
  if (operation == "residual_layernorm") {
    return {{"add + layernorm", in_sequence({dnnl.add(shape, in(0), shape, in(1), out),
                                             normalize(dnnl, problem, out, in(2), in(3))})}};
  }
  if (operation.ends_with("conv2d")) return image_routes(dnnl, problem, convolution);
  if (operation == "max_pool2d") return image_routes(dnnl, problem, max_pooling);
  return matmul_routes(dnnl, problem);
}

}  // namespace

Offer onednn_offer(const Problem& problem) {
  const Dnnl dnnl;
  const SharedLibrary& library = dnnl.library();
  const int* version = library.function<const int*()>("dnnl_version")();
  const char* isa = library.function<const char*(int)>("dnnl_cpu_isa2str")(
      library.function<int()>("dnnl_get_effective_cpu_isa")());
  return {fmt::format("version {}.{}.{}, for {}", version[0], version[1], version[2], isa),
          routes(dnnl, problem)};
}

}  // namespace strop::bench
