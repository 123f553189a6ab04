// OpenBLAS and MKL, through the few CBLAS declarations that the benchmark needs.

#include <array>

#include "tools/bench/contender.h"
#include "tools/bench/shared_library.h"

namespace strop::bench {
namespace {

constexpr int kRowMajor = 101;
constexpr int kPlain = 111;
constexpr int kTransposed = 112;

/// C = A B, in CBLAS's terms.
struct Product {
  Product(const Case& item, const Buffers& buffers)
      : m(item.rows),
        n(item.columns),
        k(item.depth),
        b_form(item.operation == Operation::MatmulTransposed ? kTransposed : kPlain),
        b_stride(b_form == kTransposed ? k : n),
        a(buffers.input(0)),
        b(buffers.input(1)),
        c(buffers.output().data()) {}

  int m, n, k;
  int b_form, b_stride;
  float *a, *b, *c;
};

Route gemm_route(const SharedLibrary& library, const Product& p) {
  auto* gemm = library.function<void(int, int, int, int, int, int, float, const float*, int,
                                     const float*, int, float, float*, int)>("cblas_sgemm");
  return {"sgemm", [=] {
            gemm(kRowMajor, kPlain, p.b_form, p.m, p.n, p.k, 1, p.a, p.k, p.b, p.b_stride, 0, p.c,
                 p.n);
          }};
}

/// With one row in A, the product is B's transpose times a vector.
Route gemv_route(const SharedLibrary& library, const Product& p) {
  auto* gemv = library.function<void(int, int, int, int, float, const float*, int, const float*,
                                     int, float, float*, int)>("cblas_sgemv");
  const int form = p.b_form == kPlain ? kTransposed : kPlain;
  const int stored_rows = p.b_form == kPlain ? p.k : p.n;
  return {"sgemv", [=] {
            gemv(kRowMajor, form, stored_rows, p.b_stride, 1, p.b, p.b_stride, p.a, 1, 0, p.c, 1);
          }};
}

std::vector<Route> cblas_routes(const SharedLibrary& library, const Case& item,
                                const Buffers& buffers) {
  if (!item.is_matmul()) return {};
  std::vector<Route> routes{gemm_route(library, {item, buffers})};
  if (item.rows == 1) routes.push_back(gemv_route(library, {item, buffers}));
  return routes;
}

class OpenBlas : public Contender {
 public:
  std::string name() const override { return "OpenBLAS"; }

  /// A release falls back to old kernels on a processor that is newer than it, so name them.
  std::string description() const override {
    return fmt::format("{}; it picked the kernels of {}",
                       library_.function<const char*()>("openblas_get_config")(),
                       library_.function<const char*()>("openblas_get_corename")());
  }

  std::vector<Route> routes(const Case& item, const Buffers& buffers) const override {
    return cblas_routes(library_, item, buffers);
  }

 private:
  SharedLibrary library_{"libopenblas.so.0"};
};

class Mkl : public Contender {
 public:
  explicit Mkl(const std::string& prefix) : library_(prefix + "/lib/libmkl_rt.so.2") {}

  std::string name() const override { return "MKL"; }

  std::string description() const override {
    std::array<char, 256> text{};
    library_.function<void(char*, int)>("MKL_Get_Version_String")(text.data(), text.size() - 1);
    return text.data();
  }

  std::vector<Route> routes(const Case& item, const Buffers& buffers) const override {
    std::vector<Route> routes = cblas_routes(library_, item, buffers);
    if (item.is_matmul()) add_jit_route({item, buffers}, routes);
    return routes;
  }

 private:
  /// MKL generates code for one shape, if it is small enough to gain from that.
  void add_jit_route(const Product& p, std::vector<Route>& routes) const {
    using Kernel = void(void*, float*, float*, float*);
    void* handle = nullptr;
    const int status =
        library_.function<int(void**, int, int, int, int, int, int, float, int, int, float, int)>(
            "mkl_cblas_jit_create_sgemm")(&handle, kRowMajor, kPlain, p.b_form, p.m, p.n, p.k, 1,
                                          p.k, p.b_stride, 0, p.n);
    if (handle == nullptr) return;
    const std::shared_ptr<void> jit(handle, library_.function<int(void*)>("mkl_jit_destroy"));
    if (status != 0) return;
    Kernel* kernel = library_.function<Kernel*(const void*)>("mkl_jit_get_sgemm_ptr")(handle);
    routes.push_back({"jit", [=] { kernel(jit.get(), p.a, p.b, p.c); }});
  }

  SharedLibrary library_;
};

}  // namespace

std::unique_ptr<Contender> load_openblas() { return std::make_unique<OpenBlas>(); }
std::unique_ptr<Contender> load_mkl(const std::string& prefix) {
  return std::make_unique<Mkl>(prefix);
}

}  // namespace strop::bench
