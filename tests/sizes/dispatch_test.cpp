#include <cstdint>
#include <vector>

#include "core/frontend/ops.h"
#include "core/ir/constant_inputs.h"
#include "search/space/sketch.h"
#include "search/variants/open_variants.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using Dispatch = ExportTest;
using Floats = std::vector<float>;

TEST_F(Dispatch, TakesTheMostFixedSizesThenTheNearestThreadsThenTheNearestShape) {
  // Each schedule adds a row's terms in another order, and their rounding tells which one ran.
  const Floats terms{0x1p24F, 1, 1, 1, 1, -0x1p24F, 1, 1, 1, 1, 1, 1, 0};
  const auto strided = [](int stride) {
    return steps_of(fmt::format("S: split i by {} into io ii\nS: reorder ii io", stride));
  };
  const auto shape = [](int64_t rows) { return Sizes{{"R", rows}, {"N", 12}}; };
  const Sizes length{{"N", 12}};
  const Steps gives_6;
  const Steps gives_7 = strided(4);
  const Steps gives_10 = strided(5);
  const LibraryKernel kernel{
      .program = program_of("def sum(float(R,N) X) -> (S) { S(r) +=! X(r,i) }"),
      .variants = {{shape(5), 2, gives_6}},
      .open_variants = {{length, gives_7, shape(4), 2},
                        {length, gives_10, shape(64), 2},
                        {length, gives_6, shape(4), 8},
                        {{}, gives_10, shape(3), 2}}};
  const SharedLibrary library = load({kernel});
  const auto sum = [&](int threads, int64_t rows, int64_t columns = 12) {
    Floats matrix = terms;
    matrix.resize(terms.size() * rows);
    Floats totals(rows);
    library.call<void>("k_set_threads", threads);
    EXPECT_EQ(library.call("k_sum", matrix.data(), totals.data(), rows, columns), 0);
    return totals[0];
  };
  for (const int rows : {1, 3, 4, 15}) EXPECT_EQ(sum(2, rows), 7) << rows;
  for (const int rows : {16, 64, 1000}) EXPECT_EQ(sum(2, rows), 10) << rows;
  EXPECT_EQ(sum(2, 5), 6);
  EXPECT_EQ(sum(8, 64), 6);
  EXPECT_EQ(sum(2, 4, 13), 10);

  // Code that is compiled on demand follows the same rule, but in C++.
  for (int threads = 1; threads <= 9; ++threads) {
    for (int64_t rows = 1; rows <= 70; ++rows) {
      if (shape(rows) == kernel.variants.front().sizes) continue;
      const Steps& steps = nearest_open_variant(kernel, shape(rows), threads)->steps;
      const int expected = steps == gives_6 ? 6 : steps == gives_7 ? 7 : 10;
      ASSERT_EQ(sum(threads, rows), expected) << rows << " rows on " << threads;
    }
  }
}

TEST_F(Dispatch, PackedWeightsOfAnyShapeServeAnyNumberOfRows) {
  const Target target = parse_target("cpu", 2);
  LibraryKernel kernel{.program = with_constant_inputs(op_program("matmul", {}), {"B"})};
  for (const int64_t rows : {1, 600}) {
    const Sizes shape{{"M", rows}, {"K", 96}, {"N", 160}};
    kernel.variants.push_back(
        {shape, 2, default_schedule(specialize(kernel.program, shape), target)});
  }
  open_sizes(kernel, target);
  const SharedLibrary library = load({kernel});
  library.call<void>("k_set_threads", 2);

  const auto whole_numbers = [](int64_t count, int64_t period) {
    Floats values(count);
    for (int64_t i = 0; i < count; ++i) values[i] = static_cast<float>(i % period);
    return values;
  };
  using Weights = std::pair<int64_t, int64_t>;
  for (const auto& [depth, columns] :
       {Weights{96, 160}, {37, 411}, {300, 3}, {9, 17}, {9, 48}, {9, 63}, {0, 5}, {5, 0}}) {
    const Floats b = whole_numbers(depth * columns, 7);
    void* weights = nullptr;
    ASSERT_EQ(library.call("k_matmul_pack", b.data(), depth, columns, &weights), 0);
    for (const int64_t rows : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 47}) {
      const Floats a = whole_numbers(rows * depth, 5);
      Floats expected(rows * columns);
      for (int64_t i = 0; i < rows * columns; ++i) {
        for (int64_t k = 0; k < depth; ++k) {
          expected[i] += a[(i / columns * depth) + k] * b[(k * columns) + (i % columns)];
        }
      }
      Floats c(expected.size(), -1);
      ASSERT_EQ(library.call("k_matmul_packed", weights, a.data(), c.data(), rows, depth, columns),
                0);
      EXPECT_EQ(c, expected) << rows << " x " << columns << " x " << depth;
    }
    library.call<void>("k_matmul_free", weights);
  }
}

}  // namespace
}  // namespace strop
