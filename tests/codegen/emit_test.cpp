#include "core/codegen/llvm/emit.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <regex>

#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "search/space/sketch.h"
#include "tests/kernels.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::Not;

Target one_core(const std::string& name) { return {parse_target(name, 1).isa, Caches{}, 1}; }

std::string assembly(const Program& program, const std::string& target_name) {
  const Target target = one_core(target_name);
  return emit_kernel(lower(program, default_schedule(program, target), target), target, "kernel",
                     CodeFormat::Assembly);
}

/// The basic block that has the most matches of `pattern`, and their number.
std::pair<std::string, ptrdiff_t> busiest_block(const std::string& text,
                                                const std::regex& pattern) {
  std::pair<std::string, ptrdiff_t> busiest;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find("\n.LBB", begin), text.size());
    std::string block = text.substr(begin, end - begin);
    block = block.substr(0, block.find(".LBB", 1));
    const ptrdiff_t count =
        std::distance(std::sregex_iterator(block.begin(), block.end(), pattern), {});
    if (count > busiest.second) busiest = {block, count};
  }
  return busiest;
}

TEST(Assembly, AMatmulTileIsFullWidthMultiplyAddsWithNoSpills) {
  const Program matmul = example("matmul", {{"M", 384}, {"N", 384}, {"K", 384}});
  for (const auto& [target, multiply_add, stack] : {std::tuple("cpu:avx2", "vfmadd.*ymm", "%rsp"),
                                                    std::tuple("cpu:avx512", "vfmadd.*zmm", "%rsp"),
                                                    std::tuple("cpu:neon", "fmla.*\\.4s", "[sp")}) {
    const auto [block, count] = busiest_block(assembly(matmul, target), std::regex(multiply_add));
    EXPECT_GE(count, 12) << target;
    EXPECT_THAT(block, Not(HasSubstr(stack))) << target;
  }
}

TEST(Assembly, AGuardedReadOfEveryOtherElementLoadsWholeVectors) {
  const Program pool = kernel(R"(def f(float(64,256) X) -> (Y) {
    Y(r,c) +=! 2*c + k >= 1 ? X(r, 2*c + k - 1) : 0 where c in 0:128, k in 0:3 })");
  EXPECT_THAT(assembly(pool, "cpu:avx2"), HasSubstr("vmaskmovps"));
  EXPECT_THAT(assembly(pool, "cpu:avx2"), Not(HasSubstr("vinsertps")));
  EXPECT_THAT(assembly(pool, "cpu:avx512"), Not(HasSubstr("vgather")));
}

TEST(Assembly, ANarrowMatmulTileIsDotProductsWithNoSpillsOrShuffles) {
  for (const auto& [target, left, right, sum, instruction] : {
           std::tuple("cpu:sse2", "int16", "int16", "int32", "\tpmaddwd.*xmm"),
           std::tuple("cpu:avx2", "int8", "int8", "int32", "vpmaddwd.*ymm"),
           std::tuple("cpu:avx2+vnni", "uint8", "int8", "int32", "vex.*vpdpbusd.*ymm"),
           std::tuple("cpu:avx2+vnni", "int16", "uint8", "int32", "vex.*vpdpwssd.*ymm"),
           std::tuple("cpu:avx512", "uint8", "int8", "int32", "vpmaddwd.*zmm"),
           std::tuple("cpu:avx512+vnni", "int8", "uint8", "int32", "vpdpbusd.*zmm"),
           std::tuple("cpu:avx512+vnni", "int8", "int8", "int32", "vpdpwssd.*zmm"),
           std::tuple("cpu:avx512+bf16", "bfloat16", "bfloat16", "float", "vdpbf16ps.*zmm"),
           std::tuple("cpu:neon+dot", "int8", "int8", "int32", "sdot.*\\.4s"),
           std::tuple("cpu:neon+dot", "uint8", "uint8", "uint32", "udot.*\\.4s"),
       }) {
    const Program matmul = kernel(fmt::format(
        "def f({0}(240,256) A, {1}(256,384) B) -> (C) {{ C(m,n) +=! {2}(A(m,k)) * {2}(B(k,n)) }}",
        left, right, sum));
    const auto [block, count] = busiest_block(assembly(matmul, target), std::regex(instruction));
    EXPECT_GE(count, 8) << instruction;
    EXPECT_THAT(block, Not(testing::ContainsRegex("%rsp|\\[sp|unpck|pinsr|pmov[sz]x")))
        << instruction;
  }
}

TEST(Assembly, HasNoDotProductThatCouldChangeAResult) {
  const auto dot = [](const char* type, const char* sum) {
    return kernel(fmt::format(
        "def f({0}(256) A, {0}(256) B) -> (C) {{ C +=! {1}(A(k)) * {1}(B(k)) }}", type, sum));
  };
  EXPECT_THAT(assembly(dot("int16", "int32"), "cpu:avx512+vnni"), HasSubstr("vpdpwssd"));
  EXPECT_THAT(assembly(dot("uint16", "int32"), "cpu:avx512+vnni"), Not(HasSubstr("vpdp")));
  EXPECT_THAT(assembly(dot("int16", "int64"), "cpu:avx512+vnni"), Not(HasSubstr("vpdp")));
  EXPECT_THAT(assembly(dot("bfloat16", "float"), "cpu:avx512+vnni"), Not(HasSubstr("vdpbf16")));
}

TEST(Assembly, Avx512MasksItsTails) {
  EXPECT_THAT(assembly(example("layernorm", {{"R", 8}, {"C", 77}}), "cpu:avx512"),
              HasSubstr("{%k"));
}

TEST(Assembly, ATailOfBytesIsNotWrittenOutLaneByLane) {
  const Program program = kernel("def f(uint8(N) X) -> (Y) { Y(i) = X(i) + X(i) }");
  for (const char* target : {"cpu:sse2", "cpu:avx2", "cpu:neon"}) {
    EXPECT_LT(std::ranges::count(assembly(program, target), '\n'), 1000) << target;
  }
}

}  // namespace
}  // namespace strop
