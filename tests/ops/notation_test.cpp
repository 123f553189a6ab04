// What only compiled code can show of the notation.

#include <sys/mman.h>

#include <array>
#include <memory>

#include "core/compile/kernel.h"
#include "core/runtime/runtime.h"
#include "search/space/sketch.h"
#include "tests/kernels.h"
#include "tests/ops/calls.h"

namespace strop {
namespace {

/// `X` holds 10, 20, 30, 40, 50. Returns `Y`, or nothing if a subscript was out of range.
std::optional<Values> gathered(const std::string& body, const Values& j,
                               const std::string& type = "int32") {
  const Program program = kernel("def f(float(V) X, " + type + "(N) J) -> (Y) { " + body + " }");
  const NamedData inputs{{"X", vector_of({10, 20, 30, 40, 50})}, {"J", vector_of(j)}};
  const Outcome fixed = call(program, inputs, Build::ForTheseSizes);
  const Outcome general = call(program, inputs, Build::ForAnySizes);
  EXPECT_EQ(fixed.status, general.status) << body;
  if (fixed.status == STROP_OUT_OF_RANGE) return std::nullopt;
  EXPECT_EQ(fixed.status, STROP_OK) << body;
  EXPECT_EQ(fixed.outputs.at("Y").values, general.outputs.at("Y").values) << body;
  return fixed.outputs.at("Y").values;
}

TEST(Gather, ReadsWhereTheDataPoints) {
  const std::pair<std::string, Values> cases[] = {
      {"Y(i) = X(J(i))", {30, 10, 20}},
      {"Y(i) = X(J(J(i)))", {20, 30, 10}},
      {"Y(i) = X(V - 1 - 2 * J(i))", {10, 50, 30}},
      {"Y(i) = X(u) + t where t = J(i) + i, u = max(t - 2, 0)", {12, 11, 23}},
      {"Y(i) +=! X(J(i) + k) where k in 0:3", {120, 60, 90}},
      {"Y(i) = X(J(i) > 0)", {20, 10, 20}},
      {"Y(i) = X(int(i * 1.5)) where i in 0:N", {10, 20, 40}},
      {"Y(i) = J(i) Y(i) = int(X(Y(i)))", {30, 10, 20}},
      {"T(k) = 2 * X(k + 1) Y max=! T(J(i))", {80}},
      {"T(k) = X(k - 2) Y(i) = T(J(i) + 2)", {30, 10, 20}},
  };
  for (const auto& [body, expected] : cases) EXPECT_EQ(gathered(body, {2, 0, 1}), expected) << body;
}

TEST(Gather, ReportsAStraySubscriptAnywhereInAVector) {
  for (const size_t position : {0, 17, 36}) {
    for (const double stray : {-1, 5}) {
      Values j(37, 4);
      j[position] = stray;
      EXPECT_EQ(gathered("Y(i) = X(J(i))", j), std::nullopt);
    }
  }
  EXPECT_EQ(gathered("T(k) = X(k - 2) Y(i) = T(J(i))", {1}), std::nullopt);
}

TEST(Gather, IsNotCheckedWhereAGuardSkipsIt) {
  const Values j{-1, 3, 1e9};
  EXPECT_EQ(gathered("Y(i) = j >= 0 && j < V ? X(j) : 0 where j = J(i)", j), Values({0, 40, 0}));
  EXPECT_EQ(gathered("Y(i) = X(min(max(J(i), 0), V - 1))", j), Values({10, 40, 50}));
  EXPECT_EQ(gathered("Y(i) = 7 where exists X(J(i))", j), Values({7, 7, 7}));
  EXPECT_EQ(gathered("Y(i) = J(i) >= 0 ? X(J(i)) : 0", j), std::nullopt);
}

TEST(Gather, NoSubscriptWrapsIntoRange) {
  EXPECT_EQ(gathered("Y(i) = X(4 * J(i))", {0x1p30}), std::nullopt);
  EXPECT_EQ(gathered("Y(i) = X(t) where t = 4 * J(i)", {0x1p30}), std::nullopt);
  EXPECT_EQ(gathered("Y(i) = X(J(i) + J(i))", {128}, "uint8"), std::nullopt);
  EXPECT_EQ(gathered("Y(i) = X(J(i) + 1)", {0x1p32 - 1}, "uint32"), std::nullopt);
  EXPECT_EQ(gathered("Y(i) = X(J(i))", {0x1p32 + 1}, "int64"), std::nullopt);
  EXPECT_EQ(gathered("Y(i) = X(J(i))", {0x1p63}, "uint64"), std::nullopt);
}

TEST(Gather, TakesSubscriptsOfAnyIntegerType) {
  EXPECT_EQ(gathered("Y(i) = X(J(i) - 200)", {203}, "uint8"), Values{40});
  EXPECT_EQ(gathered("Y(i) = X(int8(J(i)) + 2)", {255}, "uint8"), Values{20});
  EXPECT_EQ(gathered("Y(i) = X(-J(i))", {-4}, "int3"), Values{50});
  EXPECT_EQ(gathered("Y(i) = X(J(i) % uint8(5))", {0x1p63}, "uint64"), Values{40});
}

/// Pages that are never written take no memory.
TEST(LargeTensors, EveryByteOfTwoGibibytesIsReached) {
  constexpr int64_t kRows = 32769;
  constexpr int64_t kColumns = 65536;
  constexpr size_t kBytes = kRows * kColumns;
  void* const memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  const auto unmap = [](uint8_t* bytes) { munmap(bytes, kBytes); };
  const std::unique_ptr<uint8_t[], decltype(unmap)> matrix(static_cast<uint8_t*>(memory), unmap);
  matrix[kBytes - 1] = 7;

  const Program program = kernel("def f(uint8(R,C) X) -> (Y) { Y(r) max=! X(r,c) }");
  const Target target = parse_target("cpu", 2);
  strop_set_threads(target.threads);
  std::vector<uint8_t> expected(kRows, 0);
  expected.back() = 7;
  for (const Program& each : {program, specialize(program, {{"R", kRows}, {"C", kColumns}})}) {
    const Kernel maxima(compile_object(each, default_schedule(each, target), target));
    std::vector<uint8_t> output(kRows, 99);
    const std::array<void*, 2> arguments{matrix.get(), output.data()};
    EXPECT_EQ(maxima(arguments, std::array{kRows, kColumns}), STROP_OK);
    EXPECT_TRUE(output == expected) << "the last is " << int{output.back()};
  }
}

}  // namespace
}  // namespace strop
