#include <algorithm>

#include "api/bindings.h"
#include "tests/dsl_modules/helpers.h"
#include "tests/temp_folder.h"

namespace strop::dsl {
namespace {

using namespace detail;

Schedule with_packed_b() { return Schedule::naive(op("matmul")).layout("B").with_constants({"B"}); }

/// The weights are cleared once they are bound, so only a packed copy gives the right product.
void expect_packed_once(const Kernel& matmul) {
  const Buffer a = small_integers({3, 5}, 1);
  const Buffer b = small_integers({5, 7}, 2);
  const std::vector<double> product = plain_matmul(a, b);
  EXPECT_EQ(matmul.run({a, b})[0].to_float64(), product);

  const Kernel layer = matmul.bind({{"B", b}});
  std::ranges::fill(b.elements<float>(), 0);
  EXPECT_EQ(layer.run({a})[0].to_float64(), product);
  EXPECT_THAT(matmul.run({a, b})[0].to_float64(), Each(0));
}

TEST(Bind, PacksTheSchedulesConstantsOnce) { expect_packed_once(Kernel(with_packed_b(), {})); }

TEST(Bind, PacksALibrarysWeightsOnce) {
  const TempFolder folder;
  export_library({with_packed_b()}, {}, folder.path(), "weighty");
  expect_packed_once(Library(folder.path()).kernel("matmul"));
}

TEST(Bind, RefusesWhatACallWould) {
  const Kernel matmul(with_packed_b(), {});
  const Buffer b(float32, {5, 7});
  EXPECT_THAT(refusal([&] { matmul.bind({{"C", b}}); }), HasSubstr("`C` is written"));
  EXPECT_THAT(refusal([&] { matmul.bind({{"W", b}}); }), HasSubstr("no parameter `W`"));
  EXPECT_THAT(refusal([&] { matmul.bind({{"A", b}, {"B", b}}); }), HasSubstr("`B(K, N)` must"));
  const Kernel layer = matmul.bind({{"B", b}});
  EXPECT_THAT(refusal([&] { layer.run({b, b}); }), HasSubstr("its inputs are `A`, but"));
}

TEST(ThreadPool, RunsTheLoopsOfCompiledAndLoadedKernels) {
  const Schedule parallel = Schedule::naive(op("matmul")).parallel("m");
  const Target two("cpu", 2);
  const TempFolder folder;
  export_library({parallel}, two, folder.path(), "shared");
  const Library library(folder.path());
  library.set_threads(2);

  const PoolRun in_turn = [](void* pool, void (*share)(void*, int), void* job, int count) {
    for (int i = 0; i < count; ++i) share(job, i);
    *static_cast<int*>(pool) += count;
  };
  const Buffer a = small_integers({64, 64}, 1);
  for (const Kernel& matmul : {Kernel(parallel, two), library.kernel("matmul")}) {
    int shares = 0;
    set_thread_pool(in_turn, &shares);
    EXPECT_EQ(matmul.run({a, a})[0].to_float64(), plain_matmul(a, a));
    set_thread_pool(nullptr);
    EXPECT_EQ(shares, 2);
  }
}

}  // namespace
}  // namespace strop::dsl
