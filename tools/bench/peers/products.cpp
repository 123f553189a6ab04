#include "tools/bench/peers/products.h"

#include <algorithm>
#include <cmath>

namespace strop::bench {
namespace {

/// Some members of a batch. Parts that may run at once have different slots.
struct Part {
  int64_t first = 0;
  int count = 1;
  int64_t slot = 0;
};

Product part_of(Product product, const Part& part) {
  product.batch = part.count;
  product.a += part.first * product.m * product.k;
  product.b += part.first * product.k * product.n;
  product.c += part.first * product.m * product.n;
  return product;
}

/// Both products and the softmax between them, with the scores in the part's slot.
Call attention(const Problem& problem, const Multiplier& multiplier, const Dnnl& dnnl,
               const Floats& all_scores, const Part& part) {
  const auto size = [&](const char* symbol) { return static_cast<int>(problem.size(symbol)); };
  const int queries = size("L");
  const int keys = size("S");
  float* scores = all_scores.get() + (part.slot * queries * keys);
  Product score{.batch = part.count, .m = queries, .n = keys, .k = size("D"), .transposed = true};
  score.scale = 1 / std::sqrt(static_cast<float>(score.k));
  score.a = problem.input(0) + (part.first * queries * score.k);
  score.b = problem.input(1) + (part.first * keys * score.k);
  score.c = scores;
  Product mix{.batch = part.count, .m = queries, .n = size("E"), .k = keys, .a = scores};
  mix.b = problem.input(2) + (part.first * keys * mix.n);
  mix.c = problem.output().data() + (part.first * queries * mix.n);
  const Call keep_scores = [all_scores] {};
  return in_sequence({multiplier.prepare(score),
                      dnnl.softmax({part.count * queries, keys}, scores, scores),
                      multiplier.prepare(mix), keep_scores});
}

/// The batch in one piece, a member at a time, and a member to each thread.
std::vector<Route> batch_routes(const Problem& problem, const Multiplier& multiplier,
                                const std::optional<Dnnl>& dnnl,
                                const std::function<Call(const Part&)>& prepare) {
  const auto batch = static_cast<int>(problem.size("G"));
  const auto members = [&](int slots) {
    std::vector<Call> calls(batch);
    for (int i = 0; i < batch; ++i) calls[i] = prepare({.first = i, .slot = i % slots});
    return calls;
  };
  std::vector<Route> routes{{multiplier.name, prepare({.count = batch})},
                            {multiplier.name + " in turn", in_sequence(members(1))}};
  const int threads = problem.target().threads;
  if (threads > 1 && multiplier.nests && dnnl) {
    routes.push_back({multiplier.name + " spread", dnnl->in_parallel(members(threads), threads)});
  }
  return routes;
}

std::vector<Route> routes_of(const Problem& problem, const Multiplier& multiplier,
                             const std::optional<Dnnl>& dnnl) {
  const std::string& operation = problem.operation();
  if (operation.starts_with("matmul")) {
    return {{multiplier.name, multiplier.prepare(product_of(problem))}};
  }
  if (operation.starts_with("batched_matmul")) {
    return batch_routes(problem, multiplier, dnnl, [&](const Part& part) {
      return multiplier.prepare(part_of(product_of(problem), part));
    });
  }
  if (!dnnl) return {};
  if (const std::optional<Epilogue> epilogue = epilogue_of(problem)) {
    const Product product = product_of(problem);
    const Call finish = dnnl->add({product.m, product.n}, product.c, {1, product.n}, epilogue->bias,
                                  product.c, epilogue->activation);
    return {{multiplier.name + " + epilogue", in_sequence({multiplier.prepare(product), finish})}};
  }
  if (operation != "attention") return {};
  const Floats scores = allocate_floats(problem.size("G") * problem.size("L") * problem.size("S"));
  return batch_routes(problem, multiplier, dnnl, [&](const Part& part) {
    return attention(problem, multiplier, *dnnl, scores, part);
  });
}

}  // namespace

Product product_of(const Problem& problem) {
  const auto size = [&](const char* symbol) { return static_cast<int>(problem.size(symbol)); };
  return {.m = size("M"),
          .n = size("N"),
          .k = size("K"),
          .transposed = problem.operation().ends_with("transposed") || epilogue_of(problem),
          .constant = problem.is_constant(1),
          .a = problem.input(0),
          .b = problem.input(1),
          .c = problem.output().data()};
}

std::optional<Epilogue> epilogue_of(const Problem& problem) {
  if (!problem.operation().starts_with("linear")) return std::nullopt;
  const std::string variant = problem.variant("activation");
  const auto is = [&](const std::string& name) {
    return variant == name || problem.operation() == "linear_" + name;
  };
  if (is("gelu")) return Epilogue{problem.input(2), Dnnl::Activation::Gelu};
  if (is("relu")) return Epilogue{problem.input(2), Dnnl::Activation::Relu};
  return Epilogue{problem.input(2)};
}

std::vector<Route> product_routes(const Problem& problem,
                                  const std::vector<Multiplier>& multipliers,
                                  const std::optional<Dnnl>& dnnl) {
  std::vector<Route> routes;
  for (const Multiplier& multiplier : multipliers) {
    std::ranges::move(routes_of(problem, multiplier, dnnl), std::back_inserter(routes));
  }
  return routes;
}

}  // namespace strop::bench
