// Sums of narrow products. An instruction that this machine lacks is replaced by its definition.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>

#include "core/frontend/notation.h"
#include "core/schedule/text.h"
#include "search/space/sketch.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

struct Product {
  const char* left;
  const char* right;
  const char* sum;
  const char* instructions;  ///< The target whose table is used.
  uint64_t first_seed;
};

std::string kernel_text(const Product& product, uint64_t form) {
  constexpr std::array kForms{
      "def f({0}(M,K) A, {1}(K,N) B) -> (C) {{ C(m,n) +=! {2}(A(m,k)) * {2}(B(k,n)) }}",
      "def f({0}(M,K) A, {1}(N,K) B) -> (C) {{ C(m,n) +=! {2}(B(n,k)) * {2}(A(m,k)) }}",
      "def f({0}(K,N) A, {1}(M,K,2) B) -> (C) {{\n"
      "  C(m,n) +=! {2}(n + w < N ? A(k,n + w) : {0}(0)) * {2}(B(m,k,w)) where n in 0:N\n}}"};
  return fmt::format(fmt::runtime(kForms.at(form % kForms.size())), product.left, product.right,
                     product.sum);
}

class NarrowProducts : public testing::TestWithParam<Product> {
 protected:
  /// This machine's target, with another's table.
  Target target() {
    Target host = parse_target("cpu", 2);
    if (std::string_view(GetParam().instructions) == "cpu") return host;
    const Isa other = parse_target(GetParam().instructions, 1).isa;
    for (const DotInstruction& each : other.dots) {
      if ((each.extension & ~other.extensions) != 0) continue;
      table_.push_back({.left = each.left, .right = each.right});
    }
    host.isa.dots = table_;
    return host;
  }

 private:
  std::vector<DotInstruction> table_;
};

TEST_P(NarrowProducts, MatchTheReferenceUnderTheDefaultAndRandomSchedules) {
  const Target chosen = target();
  const uint64_t count = case_count() / 40;
  const uint64_t first = first_seed() + GetParam().first_seed;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    PropertyCase drawn = draw_case(kernel_text(GetParam(), seed), seed, chosen);
    if (seed % 2 == 0) drawn.steps = default_schedule(drawn.program, chosen);
    EXPECT_EQ(find_fault(drawn), "");
  }
}

TEST_P(NarrowProducts, MatchItWhereALastVectorHasOneLaneAndALastGroupIsShort) {
  PropertyCase subject{.sizes = {{"M", 9}, {"K", 31}, {"N", 17}}, .target = target()};
  subject.program =
      specialize(parse_notation({"f.tc", kernel_text(GetParam(), 0)}).at(0), subject.sizes);
  subject.steps = default_schedule(subject.program, subject.target);
  EXPECT_THAT(to_string(subject.steps), testing::HasSubstr("k.dot"));
  EXPECT_EQ(find_fault(subject), "");
}

INSTANTIATE_TEST_SUITE_P(Each, NarrowProducts,
                         testing::Values(Product{"int16", "int16", "int32", "cpu", 1000},
                                         Product{"uint8", "int8", "int32", "cpu", 2000},
                                         Product{"int7", "uint8", "uint32", "cpu", 3000},
                                         Product{"int8", "uint8", "int32", "cpu:avx512+vnni", 4000},
                                         Product{"bfloat16", "bfloat16", "float", "cpu:avx512+bf16",
                                                 5000},
                                         Product{"int8", "int8", "int32", "cpu:neon+dot", 6000}));

}  // namespace
}  // namespace strop
