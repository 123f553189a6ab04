// OpenBLAS, MKL and libxsmm, which only multiply matrices.

#include <cstdlib>

#include "core/target/host.h"
#include "measure/vendor/blas.h"
#include "tools/bench/peers/libraries.h"
#include "tools/bench/peers/products.h"

namespace strop::bench {
namespace {

std::vector<Multiplier> multipliers_of(const Blas& blas, bool nests) {
  std::vector<Multiplier> multipliers;
  for (const Blas::EntryPoint& entry : blas.entry_points()) {
    const auto prepare = [entry](const Product& p) -> Call {
      if (p.batch > 1) return {};
      return entry
          .prepare({.m = p.m,
                    .n = p.n,
                    .k = p.k,
                    .a = {.data = p.a},
                    .b = {.data = p.b, .transposed = p.transposed, .constant = p.constant},
                    .c = p.c,
                    .scale = p.scale})
          .run;
    };
    multipliers.push_back({entry.name, prepare, nests});
  }
  return multipliers;
}

Call mkl_batch(const SharedLibrary& library, const Product& p) {
  constexpr int kRowMajor = 101;
  constexpr int kPlain = 111;
  constexpr int kTransposed = 112;
  if (p.batch == 1) return {};
  auto* sgemm = library.function<void(int, int, int, int, int, int, float, const float*, int, int,
                                      const float*, int, int, float, float*, int, int, int)>(
      "cblas_sgemm_batch_strided");
  return [=] {
    sgemm(kRowMajor, kPlain, p.transposed ? kTransposed : kPlain, p.m, p.n, p.k, p.scale, p.a, p.k,
          p.m * p.k, p.b, p.b_stride(), p.k * p.n, 0, p.c, p.n, p.m * p.n, p.batch);
  };
}

/// It is column-major, so the operands change places. Its kernels have no cache blocking, cannot
/// scale, and cannot transpose their first operand.
Call xsmm_jit(const SharedLibrary& library, const Product& p) {
  using Kernel = void(const float*, const float*, float*);
  constexpr int64_t kMostMultiplyAdds = int64_t{512} * 512 * 512;
  constexpr int kNone = 0;
  constexpr float kBeta = 0;
  if (p.batch > 1 || p.transposed || p.scale != 1 || int64_t{p.m} * p.n * p.k > kMostMultiplyAdds) {
    return {};
  }
  Kernel* kernel = library.function<Kernel*(int, int, int, const int*, const int*, const int*,
                                            const float*, const float*, const int*, const int*)>(
      "libxsmm_smmdispatch")(p.n, p.m, p.k, &p.n, &p.k, &p.n, &p.scale, &kBeta, /*flags=*/&kNone,
                             /*prefetch=*/&kNone);
  if (kernel == nullptr) return {};
  return [=] { kernel(p.b, p.a, p.c); };
}

}  // namespace

Offer openblas_offer(const Problem& problem, const std::optional<Dnnl>& dnnl) {
  const Blas blas(Vendor::OpenBlas);
  return {blas.version(), product_routes(problem, multipliers_of(blas, /*nests=*/false), dnnl)};
}

Offer mkl_offer(const Problem& problem, const std::optional<Dnnl>& dnnl) {
  if (std::getenv("MKL_ENABLE_INSTRUCTIONS") != nullptr &&
      host_cpu_name().find("Intel") == std::string::npos) {
    throw Error("only on Intel's processors can it be held to an instruction set");
  }
  const Blas blas(Vendor::Mkl);
  std::vector<Multiplier> multipliers = multipliers_of(blas, /*nests=*/true);
  multipliers.push_back({"batch", std::bind_front(mkl_batch, blas.library())});
  return {blas.version(), product_routes(problem, multipliers, dnnl)};
}

Offer libxsmm_offer(const Problem& problem, const std::optional<Dnnl>& dnnl) {
  const SharedLibrary library("libxsmm.so");
  library.function<void()>("libxsmm_init")();
  return {fmt::format("its kernels for {}",
                      library.function<const char*()>("libxsmm_get_target_arch")()),
          product_routes(problem, {{"jit", std::bind_front(xsmm_jit, library)}}, dnnl)};
}

}  // namespace strop::bench
