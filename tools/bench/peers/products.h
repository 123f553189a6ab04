// The kernels that are built round matrix products, from any library's way to multiply.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/bench/contender.h"
#include "tools/bench/peers/dnnl.h"

namespace strop::bench {

/// C = scale A B, for a batch of dense row-major matrices.
struct Product {
  int batch = 1, m = 0, n = 0, k = 0;
  bool transposed = false;  ///< B is stored as N by K.
  bool constant = false;    ///< B may be packed beforehand.
  float scale = 1;
  float *a = nullptr, *b = nullptr, *c = nullptr;

  int b_stride() const { return transposed ? k : n; }
};

/// One entry point of a library.
struct Multiplier {
  std::string name;
  std::function<Call(const Product&)> prepare;
  bool nests = true;  ///< Inside an OpenMP loop, it stays on the calling thread.
};

/// The problem's one product, or the one that a linear layer starts with.
Product product_of(const Problem& problem);

/// What a linear layer adds to its product.
struct Epilogue {
  float* bias = nullptr;
  std::optional<Dnnl::Activation> activation;
};

/// Empty unless the problem is a linear layer.
std::optional<Epilogue> epilogue_of(const Problem& problem);

/// Every way to solve the problem with these multipliers. oneDNN, if it is there, supplies the
/// softmax, the bias and the activation, and its OpenMP runtime spreads a batch over the threads.
std::vector<Route> product_routes(const Problem& problem,
                                  const std::vector<Multiplier>& multipliers,
                                  const std::optional<Dnnl>& dnnl);

}  // namespace strop::bench
