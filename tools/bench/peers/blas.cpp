// OpenBLAS, MKL and libxsmm, through the few declarations that the benchmark needs.

#include <array>

#include "tools/bench/peers/libraries.h"
#include "tools/bench/peers/products.h"
#include "tools/bench/shared_library.h"

namespace strop::bench {
namespace {

constexpr int kRowMajor = 101;
constexpr int kPlain = 111;
constexpr int kTransposed = 112;

int b_form(const Product& p) { return p.transposed ? kTransposed : kPlain; }

Call gemm(const SharedLibrary& library, const Product& p) {
  if (p.batch > 1) return {};
  auto* sgemm = library.function<void(int, int, int, int, int, int, float, const float*, int,
                                      const float*, int, float, float*, int)>("cblas_sgemm");
  return [=] {
    sgemm(kRowMajor, kPlain, b_form(p), p.m, p.n, p.k, p.scale, p.a, p.k, p.b, p.b_stride(), 0, p.c,
          p.n);
  };
}

/// With one row in A, the product is B's transpose times a vector.
Call gemv(const SharedLibrary& library, const Product& p) {
  if (p.batch > 1 || p.m > 1) return {};
  auto* sgemv = library.function<void(int, int, int, int, float, const float*, int, const float*,
                                      int, float, float*, int)>("cblas_sgemv");
  const int form = p.transposed ? kPlain : kTransposed;
  const int stored_rows = p.transposed ? p.n : p.k;
  return [=] {
    sgemv(kRowMajor, form, stored_rows, p.b_stride(), p.scale, p.b, p.b_stride(), p.a, 1, 0, p.c,
          1);
  };
}

Call mkl_batch(const SharedLibrary& library, const Product& p) {
  if (p.batch == 1) return {};
  auto* sgemm = library.function<void(int, int, int, int, int, int, float, const float*, int, int,
                                      const float*, int, int, float, float*, int, int, int)>(
      "cblas_sgemm_batch_strided");
  return [=] {
    sgemm(kRowMajor, kPlain, b_form(p), p.m, p.n, p.k, p.scale, p.a, p.k, p.m * p.k, p.b,
          p.b_stride(), p.k * p.n, 0, p.c, p.n, p.m * p.n, p.batch);
  };
}

/// MKL generates code for one shape, if it is small enough to gain from that.
Call mkl_jit(const SharedLibrary& library, const Product& p) {
  using Kernel = void(void*, float*, float*, float*);
  if (p.batch > 1) return {};
  void* handle = nullptr;
  const int status =
      library.function<int(void**, int, int, int, int, int, int, float, int, int, float, int)>(
          "mkl_cblas_jit_create_sgemm")(&handle, kRowMajor, kPlain, b_form(p), p.m, p.n, p.k,
                                        p.scale, p.k, p.b_stride(), 0, p.n);
  if (handle == nullptr) return {};
  const std::shared_ptr<void> jit(handle, library.function<int(void*)>("mkl_jit_destroy"));
  if (status != 0) return {};
  Kernel* kernel = library.function<Kernel*(const void*)>("mkl_jit_get_sgemm_ptr")(handle);
  return [=] { kernel(jit.get(), p.a, p.b, p.c); };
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
  const SharedLibrary library("libopenblas.so.0");
  // A release falls back to old kernels on a processor that is newer than it, so name them.
  const std::string description = fmt::format(
      "{}; it picked the kernels of {}", library.function<const char*()>("openblas_get_config")(),
      library.function<const char*()>("openblas_get_corename")());
  const std::vector<Multiplier> multipliers{
      {.name = "sgemm", .prepare = std::bind_front(gemm, std::cref(library)), .nests = false},
      {.name = "sgemv", .prepare = std::bind_front(gemv, std::cref(library)), .nests = false}};
  return {description, product_routes(problem, multipliers, dnnl)};
}

Offer mkl_offer(const Problem& problem, const std::optional<Dnnl>& dnnl) {
  const SharedLibrary library("libmkl_rt.so.2");
  std::array<char, 256> version{};
  library.function<void(char*, int)>("MKL_Get_Version_String")(version.data(), version.size() - 1);
  const std::vector<Multiplier> multipliers{
      {"sgemm", std::bind_front(gemm, std::cref(library))},
      {"sgemv", std::bind_front(gemv, std::cref(library))},
      {"batch", std::bind_front(mkl_batch, std::cref(library))},
      {"jit", std::bind_front(mkl_jit, std::cref(library))}};
  return {version.data(), product_routes(problem, multipliers, dnnl)};
}

Offer libxsmm_offer(const Problem& problem, const std::optional<Dnnl>& dnnl) {
  const SharedLibrary library("libxsmm.so");
  library.function<void()>("libxsmm_init")();
  return {fmt::format("its kernels for {}",
                      library.function<const char*()>("libxsmm_get_target_arch")()),
          product_routes(problem, {{"jit", std::bind_front(xsmm_jit, std::cref(library))}}, dnnl)};
}

}  // namespace strop::bench
