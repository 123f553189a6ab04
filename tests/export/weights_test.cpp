// Calls the functions that pack constant inputs, and those that take the result.

#include <fmt/core.h>
#include <malloc.h>

#include <array>
#include <vector>

#include "core/ir/constant_inputs.h"
#include "core/runtime/abi.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::HasSubstr;
using Floats = std::vector<float>;

Steps panels_of(int columns) {
  return steps_of(
      fmt::format("C: split n by {} into no n\nC: reorder no m k n\nC: vectorize n\nC: parallel "
                  "no\nC: layout B",
                  columns));
}

/// For 30 × 20 weights: two layouts at one shape, B as it is at another, and one for any rows.
LibraryKernel packed_matmul() {
  const auto shape = [](int64_t m) { return Sizes{{"M", m}, {"K", 30}, {"N", 20}}; };
  return {.program = with_constant_inputs(parallel_matmul().program, {"B"}),
          .variants = {{.sizes = shape(4), .threads = 1, .steps = panels_of(8)},
                       {.sizes = shape(4), .threads = 2, .steps = panels_of(3)},
                       {.sizes = shape(1), .threads = 1}},
          .fallback = panels_of(16),
          .open_variants = {{{{"K", 30}, {"N", 20}}, panels_of(8)}}};
}

/// Small whole numbers, so that every order of summing gives the same.
Floats pattern(int64_t count, int period) {
  Floats values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<float>((i % period) - 3);
  return values;
}

class Weights : public ExportTest {
 protected:
  /// The matrix is gone by the time that the weights are used.
  static void* pack(const SharedLibrary& library, int64_t k, int64_t n) {
    Floats b = pattern(k * n, 11);
    void* weights = nullptr;
    EXPECT_EQ(library.call("k_matmul_pack", b.data(), k, n, &weights), STROP_OK);
    std::ranges::fill(b, 99);
    return weights;
  }

  static int multiply(const SharedLibrary& library, void* weights, int64_t m, int64_t k,
                      int64_t n) {
    const Floats a = pattern(m * k, 7);
    const Floats b = pattern(k * n, 11);
    Floats c(m * n, -1);
    const int status = library.call("k_matmul_packed", weights, a.data(), c.data(), m, k, n);
    Floats expected(m * n, status == STROP_OK ? 0 : -1);
    for (int64_t at = 0; at < m * n && status == STROP_OK; ++at) {
      for (int64_t i = 0; i < k; ++i) expected[at] += a[(at / n * k) + i] * b[(i * n) + (at % n)];
    }
    EXPECT_EQ(c, expected) << m << " x " << k << " x " << n;
    return status;
  }
};

TEST_F(Weights, ServeEveryRowCountAndThreadCountWhetherTunedOrNot) {
  const SharedLibrary library = load({packed_matmul()});
  for (const auto [k, n] :
       std::vector<std::array<int64_t, 2>>{{30, 20}, {30, 21}, {1, 1}, {0, 5}, {5, 0}}) {
    void* weights = pack(library, k, n);
    for (const int threads : {1, 2}) {
      library.call<void>("k_set_threads", threads);
      for (const int64_t m : {0, 1, 4, 9}) EXPECT_EQ(multiply(library, weights, m, k, n), STROP_OK);
    }
    library.call<void>("k_matmul_free", weights);
  }
}

TEST_F(Weights, AreRefusedWithOtherSizesOrByAnotherLibrary) {
  const SharedLibrary library = load({packed_matmul()});
  void* weights = pack(library, 30, 20);
  EXPECT_EQ(multiply(library, weights, 4, 20, 30), STROP_WRONG_WEIGHTS);
  EXPECT_EQ(multiply(library, weights, 4, 30, 19), STROP_WRONG_WEIGHTS);
  EXPECT_EQ(multiply(library, nullptr, 4, 30, 20), STROP_NULL_POINTER);

  LibraryKernel retuned = packed_matmul();
  retuned.variants[0].steps = panels_of(4);
  export_library({"k", parse_target("cpu", 2).isa, {retuned}}, path("later"), "");
  EXPECT_EQ(multiply(SharedLibrary(path("later/lib/libk.so")), weights, 4, 30, 20),
            STROP_WRONG_WEIGHTS);
  library.call<void>("k_matmul_free", weights);
}

TEST_F(Weights, AreNullAfterAFailureToPack) {
  const SharedLibrary library = load({packed_matmul()});
  const Floats b(4);
  const auto status = [&](const float* given, int64_t k, int64_t n) {
    void* weights = &k;
    const int result = library.call("k_matmul_pack", given, k, n, &weights);
    EXPECT_EQ(weights, nullptr);
    library.call<void>("k_matmul_free", weights);
    return result;
  };
  EXPECT_EQ(status(nullptr, 2, 2), STROP_NULL_POINTER);
  EXPECT_EQ(status(b.data(), -2, 2), STROP_BAD_SIZE);
  EXPECT_EQ(status(b.data(), int64_t{1} << 59, 1), STROP_BAD_SIZE);  // Only its padding overflows.
  EXPECT_EQ(library.call("k_matmul_pack", b.data(), int64_t{2}, int64_t{2}, nullptr),
            STROP_NULL_POINTER);
}

TEST_F(Weights, HoldOneCopyIfAllTheirKernelsReadAlike) {
  const Sizes shape{{"K", 300}, {"N", 64}};
  LibraryKernel kernel = packed_matmul();
  kernel.open_variants = {{shape, panels_of(8)}};
  for (int64_t rows = 2; TunedVariant & variant : kernel.variants) {
    variant = {.sizes = shape, .steps = panels_of(8)};
    variant.sizes["M"] = rows++;
  }
  const SharedLibrary library = load({kernel});
  for (const int64_t k : {300, 301}) {
    void* weights = pack(library, k, 64);
    EXPECT_LT(malloc_usable_size(weights), 1.1 * k * 64 * sizeof(float)) << k;
    library.call<void>("k_matmul_free", weights);
  }
}

TEST_F(Weights, NeedTheirNamesFree) {
  LibraryKernel other = parallel_matmul();
  other.program.name = "matmul_free";
  EXPECT_THAT([&] { export_as("k", {packed_matmul(), other}); },
              testing::ThrowsMessage<InputError>(HasSubstr("need the name `k_matmul_free`")));
}

}  // namespace
}  // namespace strop
