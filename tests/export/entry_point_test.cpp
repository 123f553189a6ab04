// Calls exported functions through dlopen.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <set>
#include <thread>
#include <vector>

#include "core/runtime/abi.h"
#include "core/target/host.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::Each;
using testing::ElementsAre;
using EntryPoint = ExportTest;
using Floats = std::vector<float>;

constexpr float* kNull = nullptr;

int matmul(const SharedLibrary& library, const float* a, const float* b, float* c, int64_t m,
           int64_t k, int64_t n) {
  return library.call("k_matmul", a, b, c, m, k, n);
}

/// Multiplies matrices of twos and threes.
bool multiplies(const SharedLibrary& library, int64_t m, int64_t k, int64_t n) {
  Floats c(m * n, -1);
  return matmul(library, Floats(m * k, 2).data(), Floats(k * n, 3).data(), c.data(), m, k, n) ==
             0 &&
         c == Floats(m * n, static_cast<float>(6 * k));
}

size_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

template <typename Function>
bool holds_in_a_child(Function predicate) {
  const pid_t child = fork();
  if (child == 0) _exit(predicate() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST_F(EntryPoint, IsRightForTunedUntunedAndEmptySizes) {
  const SharedLibrary library = load({parallel_matmul()});
  for (const auto& [m, k, n] : std::vector<std::array<int64_t, 3>>{
           {4, 3, 5}, {4, 3, 6}, {5, 3, 4}, {1, 1, 1}, {37, 19, 23}, {2, 0, 3}, {0, 6, 6}}) {
    EXPECT_TRUE(multiplies(library, m, k, n)) << m << " x " << k << " x " << n;
  }
}

TEST_F(EntryPoint, RunsTheVariantWithTheseSizesAndTheNearestThreadCount) {
  // Each schedule adds in another order, and the rounding of these terms tells them apart.
  const Floats terms{0x1p24F, 1, 1, 1, 1, -0x1p24F, 1, 1, 1, 1, 1, 1, 0};
  const auto strided = [](int stride) {
    return steps_of(fmt::format("S: split i by {} into io ii\nS: reorder ii io", stride));
  };
  const SharedLibrary library =
      load({{.program = program_of("def sum(float(N) X) -> (S) { S +=! X(i) }"),
             .variants = {{{{"N", 12}}, 8, strided(5)}, {{{"N", 12}}, 2, strided(4)}}}});
  const auto sum = [&](int threads, int64_t length) {
    float total = 0;
    library.call<void>("k_set_threads", threads);
    EXPECT_EQ(library.call("k_sum", terms.data(), &total, length), STROP_OK);
    return total;
  };
  for (const int threads : {1, 2, 4}) EXPECT_EQ(sum(threads, 12), 7) << threads;
  for (const int threads : {5, 8, 64}) EXPECT_EQ(sum(threads, 12), 10) << threads;
  EXPECT_EQ(sum(8, 13), 6);
}

TEST_F(EntryPoint, RefusesNegativeAndOverflowingSizesBeforeWriting) {
  const SharedLibrary library = load({parallel_matmul()});
  float x = 7;
  EXPECT_EQ(matmul(library, &x, &x, &x, 1, -1, 1), STROP_BAD_SIZE);
  EXPECT_EQ(matmul(library, &x, &x, &x, INT64_MIN, 0, 0), STROP_BAD_SIZE);
  EXPECT_EQ(matmul(library, &x, &x, &x, int64_t{1} << 32, 1, int64_t{1} << 32), STROP_BAD_SIZE);
  EXPECT_EQ(matmul(library, &x, &x, &x, int64_t{1} << 61, 1, 1), STROP_BAD_SIZE);
  EXPECT_EQ(x, 7);
}

TEST_F(EntryPoint, TakesNullOnlyForAnEmptyTensor) {
  const SharedLibrary library = load({parallel_matmul()});
  Floats x(20, 1);
  EXPECT_EQ(matmul(library, kNull, x.data(), x.data(), 4, 3, 5), STROP_NULL_POINTER);
  EXPECT_EQ(matmul(library, x.data(), x.data(), kNull, 1, 0, 1), STROP_NULL_POINTER);
  EXPECT_EQ(matmul(library, kNull, kNull, kNull, 0, 0, 9), STROP_OK);
  EXPECT_EQ(matmul(library, kNull, kNull, x.data(), 4, 0, 5), STROP_OK);
  EXPECT_THAT(x, Each(0));
}

TEST_F(EntryPoint, WorksOutDerivedShapesToKnowWhatIsEmpty) {
  const SharedLibrary library =
      load({{program_of("def pool(float(N) X) -> (Y) { Y(i) max=! X(3*i + k) where k in 0:2 }")}});
  const Floats x{1, 2};
  EXPECT_EQ(library.call("k_pool", x.data(), kNull, int64_t{1}), STROP_OK);
  EXPECT_EQ(library.call("k_pool", x.data(), kNull, int64_t{2}), STROP_NULL_POINTER);
}

TEST_F(EntryPoint, ReportsSizesThatWouldReadOutOfBounds) {
  const SharedLibrary library =
      load({{program_of("def head(float(N) X) -> (Y) { Y(i) = X(i) where i in 0:3 }")}});
  const Floats x{1, 2, 3};
  Floats y(3);
  EXPECT_EQ(library.call("k_head", x.data(), y.data(), int64_t{2}), STROP_SIZE_MISMATCH);
  EXPECT_EQ(library.call("k_head", x.data(), y.data(), int64_t{3}), STROP_OK);
  EXPECT_EQ(y, x);
}

TEST_F(EntryPoint, TakesScalarsOfEachKindByValueAndFoldsIntoAnOutput) {
  const SharedLibrary library = load({{program_of(R"(
      def mix(float a, int8 b, double(N) X, double c, bool on, uint16 d, int64 e) -> (Y) {
        Y(i) += on ? X(i) * a + b + c + d + e : X(i)
      })")}});
  const std::array x{2.0, 4.0};
  std::array y{1e6, 2e6};
  EXPECT_EQ(library.call("k_mix", 0.5F, int8_t{-3}, x.data(), 0.25, true, uint16_t{60000},
                         int64_t{-60010}, y.data(), int64_t{2}),
            STROP_OK);
  EXPECT_THAT(y, ElementsAre(1e6 - 11.75, 2e6 - 10.75));
}

#ifdef __x86_64__
TEST_F(EntryPoint, RunsExactlyWhereTheProcessorHasTheInstructionsThatItCanUse) {
  const LibraryKernel integers{
      .program = parse_notation(
                     {"k.tc", "def norm(int16(N) X) -> (S) { S() +=! int32(X(i)) * int32(X(i)) }"})
                     .at(0)};
  const auto status_on = [](const char* target) {
    return host_runs(parse_target(target, 1).isa) ? STROP_OK : STROP_UNSUPPORTED_CPU;
  };
  for (const auto& [target, for_floats] : {std::pair("cpu:sse2", "cpu:sse2"),
                                           {"cpu:avx2", "cpu:avx2"},
                                           {"cpu:avx2+vnni", "cpu:avx2"},
                                           {"cpu:avx512", "cpu:avx512"},
                                           {"cpu:avx512+vnni+bf16", "cpu:avx512+bf16"}}) {
    SCOPED_TRACE(target);
    const SharedLibrary library = load({parallel_matmul(), integers}, target);
    const float x = 3;
    float y = 0;
    EXPECT_EQ(matmul(library, &x, &x, &y, 1, 1, 1), status_on(for_floats));
    const int16_t narrow = 3;
    int32_t sum = 0;
    EXPECT_EQ(library.call("k_norm", &narrow, &sum, int64_t{1}), status_on(target));
  }
}
#endif

TEST_F(EntryPoint, DescribesEveryCodeDifferently) {
  const SharedLibrary library = load({parallel_matmul()});
  std::set<std::string> texts;
  for (int code = -1; code <= STROP_WRONG_WEIGHTS; ++code) {
    texts.insert(library.call<const char*>("k_error_string", code));
  }
  EXPECT_EQ(texts.size(), STROP_WRONG_WEIGHTS + 2);
}

TEST_F(EntryPoint, ServesManyThreadsAtOnce) {
  const SharedLibrary library = load({parallel_matmul()});
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int call = 0; call < 500; ++call) EXPECT_TRUE(multiplies(library, 9, 4, 7));
    });
  }
}

TEST_F(EntryPoint, StartsNewWorkersInAForkedChild) {
  const SharedLibrary library = load({parallel_matmul()});
  library.call<void>("k_set_threads", 3);
  ASSERT_TRUE(multiplies(library, 9, 4, 7));
  EXPECT_TRUE(
      holds_in_a_child([&] { return multiplies(library, 9, 4, 7) && thread_count() == 3; }));
}

TEST_F(EntryPoint, LeavesNoThreadOrForkHandlerWhenUnloaded) {
  std::thread([] {}).join();  // The thread sanitizer starts one of its own beside the first.
  const size_t before = thread_count();
  {
    const SharedLibrary library = load({parallel_matmul()});
    library.call<void>("k_set_threads", 3);
    ASSERT_TRUE(multiplies(library, 9, 4, 7));
    EXPECT_GE(thread_count(), 3);
  }
  // A joined thread stays listed until the kernel has cleaned up after it.
  for (int tries = 0; tries < 5000 && thread_count() > before; ++tries) usleep(1000);
  EXPECT_LE(thread_count(), before);
  EXPECT_TRUE(holds_in_a_child([] { return true; }));
}

}  // namespace
}  // namespace strop
