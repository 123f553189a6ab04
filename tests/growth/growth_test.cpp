// How the work of compiling grows with a kernel. Allocations stand for time, as they do not vary.
#include <gmock/gmock.h>

#include <functional>
#include <sstream>

#include "core/codegen/llvm/emit.h"
#include "core/ir/facts.h"
#include "core/lower/lower.h"
#include "search/space/sketch.h"
#include "tests/kernels.h"

namespace {
thread_local int64_t allocations = 0;
}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" void* __real__Znwm(size_t bytes);
extern "C" void* __wrap__Znwm(size_t bytes) {
  ++allocations;
  return __real__Znwm(bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace strop {
namespace {

double work_of(const std::function<void()>& action) {
  const int64_t before = allocations;
  action();
  return static_cast<double>(allocations - before);
}

// Each makes `T{1}` of `T{0}`, in two statements.
constexpr std::string_view kMaps = "S{1}(i,j) = T{0}(i,j) * 0.5  T{1}(i,j) = S{1}(i,j) + X(i,j)\n";
constexpr std::string_view kNorms = "S{1}(i) +=! T{0}(i,j)  T{1}(i,j) = T{0}(i,j) - S{1}(i) / N\n";
constexpr std::string_view kLayers =
    "S{1}(i,j) +=! T{0}(i,k) * W(k,j)  T{1}(i,j) = tanh(S{1}(i,j))\n";
constexpr std::string_view kStencils =
    "S{1}(i,j) = T{0}(i,j) + T{0}(i,j+1)  T{1}(i,j) = S{1}(i,j) - S{1}(i,j+1)\n";

Function lowered(std::string_view link, int statements, const Sizes& sizes, const Target& target) {
  const int last = (statements / 2) - 1;
  std::string text = "def f(float(M,N) X, float(N,N) W) -> (Y) { T0(i,j) = X(i,j)\n";
  for (int i = 0; i < last; ++i) text += fmt::format(fmt::runtime(link), i, i + 1);
  const Program program = kernel(text + fmt::format("Y(i,j) = T{}(i,j) }}", last), sizes);
  return lower(program, default_schedule(program, target), target);
}

/// With typical caches, so that the counts are the same on every machine.
Target two_cores() {
  Target target = parse_target("cpu:avx2", 2);
  target.caches = {};
  return target;
}

TEST(Growth, FourTimesTheStatementsTakeUnderEightTimesTheWork) {
  const Sizes fixed{{"M", 64}, {"N", 512}};
  const Sizes open;
  for (const auto& [link, sizes] : {std::pair(kMaps, fixed),
                                    {kNorms, fixed},
                                    {kLayers, fixed},
                                    {kStencils, fixed},
                                    {kStencils, open}}) {
    const auto work = [&](int statements) {
      return work_of([&] { lowered(link, statements, sizes, two_cores()); });
    };
    EXPECT_LT(work(200) / work(50), 8) << link << sizes.size() << " sizes are set";
  }
}

/// LLVM's time for each loop grows with their number in its function.
TEST(Growth, NoFunctionGrowsWithTheStatements) {
  const auto most_loops = [](int statements) {
    const Function function = lowered(kNorms, statements, {}, two_cores());
    std::istringstream lines(emit_kernel(function, two_cores(), "f", CodeFormat::LlvmIr));
    int most = 0;
    int loops = 0;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("define")) loops = 0;
      if (line.find("!llvm.loop") != std::string::npos) most = std::max(most, ++loops);
    }
    return most;
  };
  const int few = most_loops(50);
  EXPECT_GT(few, 0);
  EXPECT_LT(most_loops(150), 1.5 * few);
}

TEST(Growth, AProofAboutATangledFormulaGivesUp) {
  const auto work = [](int depth) {
    const Index size = Var{0};
    Facts facts;
    facts.assume(size - 1);
    Index formula = size;
    for (int i = 1; i <= depth; ++i) {
      const Index counter = static_cast<Var>(i);
      facts.assume(counter);
      facts.assume(size - (counter * i));
      formula = min(floor_div(formula + size, i + 1) + counter, size - counter) + i;
    }
    return work_of([&] {
      EXPECT_TRUE(facts.proves(size + depth - formula));
      EXPECT_NE(facts.simplify(formula), 0);
    });
  };
  EXPECT_LT(work(80) / work(40), 3);
}

TEST(Growth, ASumOfManyMinimaIsNotWhollyTakenApart) {
  Index sum;
  for (int i = 0; i < 50; ++i) sum = sum + min(static_cast<Var>(i), 1);
  const std::vector<Index> parts = conjuncts(sum - 50);
  EXPECT_LT(parts.size(), 100);
  for (int zero = 0; zero <= 50; ++zero) {
    const auto holds = [&](const Index& part) {
      return evaluate(part, [&](Var var) { return var == static_cast<Var>(zero) ? 0 : 7; }) >= 0;
    };
    EXPECT_EQ(std::ranges::all_of(parts, holds), zero == 50);
  }
}

}  // namespace
}  // namespace strop
