#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/bench/contender.h"
#include "tools/bench/peers/dnnl.h"

namespace strop::bench {

/// What a library has for a problem.
struct Offer {
  std::string description;
  std::vector<Route> routes;
};

// Each throws Error if its library is not there. Those that only multiply matrices leave the rest
// of a fused kernel to oneDNN.
Offer openblas_offer(const Problem& problem, const std::optional<Dnnl>& dnnl);
Offer mkl_offer(const Problem& problem, const std::optional<Dnnl>& dnnl);
Offer libxsmm_offer(const Problem& problem, const std::optional<Dnnl>& dnnl);
Offer onednn_offer(const Problem& problem);
Offer sleef_offer(const Problem& problem);

}  // namespace strop::bench
