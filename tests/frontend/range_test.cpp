#include <functional>

#include "core/frontend/notation.h"
#include "core/ir/print.h"
#include "core/support/integers.h"
#include "core/support/text.h"
#include "tests/frontend/kernels.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void for_small_sizes(const std::function<void(int64_t n, int64_t k)>& check) {
  for (int64_t n = 0; n <= 9; ++n) {
    for (int64_t k = 0; k <= 9; ++k) check(n, k);
  }
}

void expect_length(const std::string& body,
                   const std::function<int64_t(int64_t, int64_t)>& length) {
  const Program program = parse(over_vectors(body));
  for_small_sizes([&](int64_t n, int64_t k) {
    EXPECT_THAT(constant_shape(last_output(specialize(program, {{"N", n}, {"K", k}}))),
                ElementsAre(std::max<int64_t>(length(n, k), 0)))
        << body << " with N=" << n << ", K=" << k;
  });
}

/// Checks that the kernel accepts exactly the sizes for which `valid` holds.
void expect_sizes(const std::string& body, const std::function<bool(int64_t, int64_t)>& valid) {
  const Program program = parse(over_vectors(body));
  for_small_sizes([&](int64_t n, int64_t k) {
    bool accepted = true;
    try {
      specialize(program, {{"N", n}, {"K", k}});
    } catch (const InputError&) {
      accepted = false;
    }
    EXPECT_EQ(accepted, valid(n, k)) << body << " with N=" << n << ", K=" << k;
  });
}

TEST(RangeInference, TakesTheLargestRangeThatStaysInBounds) {
  expect_length("Y(i) = X(i) * W(i)", [](auto n, auto k) { return std::min(n, k); });
  expect_length("Y(i) +=! X(i+k) * W(k)", [](auto n, auto k) { return n - k + 1; });
  expect_length("Y(i) = X(3*i)", [](auto n, auto) { return ceil_div(n, 3); });
  expect_length("Y(i) max=! X(3*i+k) where k in 0:2",
                [](auto n, auto) { return floor_div(n - 2, 3) + 1; });
  expect_length("Y(i) = X(i+2) - X(i)", [](auto n, auto) { return n - 2; });
  expect_length("Y(i) = X(i+2)", [](auto n, auto) { return n - 2; });
  expect_length("Y(i) = X(N-1-2*i)", [](auto n, auto) { return ceil_div(n, 2); });
  expect_length("Y(i) = i > 0 ? X(i) : W(i)", [](auto n, auto k) { return std::min(n, k); });
}

TEST(RangeInference, SeesThroughFloorDivision) {
  expect_length("Y(i) = X(i/2)", [](auto n, auto) { return 2 * n; });
  expect_length("Y(i) = X((3*i+5)/2)", [](auto n, auto) { return ceil_div((2 * n) - 5, 3); });
  expect_length("Y(i) = X(i/2/3)", [](auto n, auto) { return 6 * n; });
  expect_length("Y(i) = X(2*(i/3))", [](auto n, auto) { return 3 * ceil_div(n, 2); });
  expect_length("Y(i) = X(i/K)", [](auto n, auto k) { return n * k; });
}

TEST(RangeInference, ASizeMayBeAStride) {
  EXPECT_THAT(run(over_vectors("Y(i) +=! X(i*K + k) * W(k)"), {{"N", 7}, {"K", 2}}),
              ElementsAre(5, 11, 17));
}

TEST(RangeInference, AShiftedTensorKeepsItsSubscripts) {
  const Sizes sizes{{"N", 4}, {"K", 2}};
  EXPECT_THAT(run(over_vectors("Y(i) +=! X(i-k) * W(k)"), sizes), ElementsAre(4, 7, 10));
  EXPECT_THAT(run(over_vectors("T(i) +=! X(i-k) * W(k) Y(i) = T(i) + 100 * i"), sizes),
              ElementsAre(104, 207, 310));
  EXPECT_THAT(run(over_vectors("T(i) = i where i in -2:2 Y = T(-2) * 10 + T(1)"), sizes),
              ElementsAre(-19));
}

TEST(RangeInference, ExtentsStayReadable) {
  const Program program = parse(
      "def f(float(M,K) A, float(K,N) B) -> (Y) { T(m,n) +=! A(m,k) * B(k,n) "
      "Y(m,n) = T(m,n) * A(m,0) + T(m, n + 1) }");
  const std::vector<Index>& shape = last_output(program).shape;
  EXPECT_EQ(to_string(shape[0], program.var_names), "M");
  EXPECT_EQ(to_string(shape[1], program.var_names), "max(0, N - 1)");
}

TEST(RangeInference, ExtentsAlongAChainStayFlatOrAreRefused) {
  const auto chain = [](const std::string& step) {
    std::string body = "T0(i) = X(i) ";
    for (int n = 1; n <= 50; ++n) body += fmt::format("T{}(i) +=! T{}{} ", n, n - 1, step);
    return over_vectors(body + "Y(i) = T50(i)");
  };
  const Program program = parse(chain("(i + k) where k in 0:3"));
  EXPECT_EQ(to_string(last_output(program).shape[0], program.var_names), "max(0, N - 100)");
  EXPECT_THAT(error_of(chain("(2*i + k) where k in 0:3")), HasSubstr("limit of 32 levels"));
}

TEST(RangeInference, SaysWhyItIsStuck) {
  EXPECT_THAT(error_of(over_vectors("Y(i,j) = X(i)")),
              HasSubstr("2:5: error: cannot infer the range of `j`: it is in no subscript"));
  EXPECT_THAT(error_of(over_vectors("Y(i) = X(i % 3)")), HasSubstr("not affine"));
  EXPECT_THAT(error_of(over_vectors("Y(i) = X(i * i)")), HasSubstr("not affine"));
}

TEST(Bounds, GuardsProveReadsSafe) {
  for (const std::string value : {
           "i >= 1 ? X(i-1) : 0.0",
           "i == 0 ? 0.0 : X(i-1)",
           "i != N-1 ? X(i+1) : 0.0",
           "i < 2 || i >= K + 2 ? 0.0 : W(i-2)",
           "!(2*i >= K) ? W(2*i) : 0.0",
           "i > 0 && X(i-1) > 0",
           "i + 1 >= N || X(i+1) > 0",
           "i > 0 && X(i) > 0 ? X(i-1) : 0.0",
           "i > 0 ? (i < N-1 ? X(i-1) + X(i+1) : 0.0) : 0.0",
           "X(min(i+1, N-1)) + X(max(i-1, 0))",
           "X((i+1) % N) + X(i/2) + X(N-1-i)",
       }) {
    const Program program = parse(over_vectors("Y(i) = " + value + " where i in 0:N"));
    EXPECT_TRUE(program.requirements.empty()) << to_string(program);
  }
}

TEST(Bounds, PaddedConvolutionNeedsNoRequirement) {
  const std::string text = over_vectors(
      "Y(i) +=! (j >= 0 && j < N ? X(j) : 0.0) * W(k) where i in 0:N, k in 0:K, j = i + k - K/2");
  EXPECT_TRUE(parse(text).requirements.empty());
  EXPECT_THAT(run(text, {{"N", 3}, {"K", 3}}), ElementsAre(8, 14, 8));
}

TEST(Bounds, AGuardThatTheRangesDecideIsDropped) {
  const Program program = parse(over_vectors("Y(i) = i >= 0 && i < N ? X(i) : 0.0"));
  EXPECT_EQ(program.stages.at(0).values.at(0)->op, Op::Load);
}

TEST(Bounds, AGathersOtherSubscriptsAreStillChecked) {
  const auto over_table = [](const std::string& body) {
    return "def f(float(V,D) T, int32(N) J) -> (Y) {\n" + body + "\n}";
  };
  EXPECT_THAT(shape_of(over_table("Y(i,d) = T(J(i + 1), 2*d)"), {{"V", 9}, {"D", 5}, {"N", 3}}),
              ElementsAre(2, 3));
  EXPECT_THROW(shape_of(over_table("Y(i) = T(J(i), 5)"), {{"V", 9}, {"D", 5}, {"N", 3}}),
               InputError);
  const std::pair<std::string, std::string> mistakes[] = {
      {"Y(i) = T(J(i), D)", "2:16: error: `T(J(i), D)` reads past the end of `T`"},
      {"Y(i) = T(J(i - 1), 0) where i in 0:N", "2:12: error: `J(i - 1)` reads before the start"},
      {"Y(i) = T(J(0) * i, 0)",
       "2:10: error: cannot infer the range of `i`: this subscript is known"},
      {"Y(i) = J(i) Y(i) = Y(J(i))", "2:20: error: `Y` may read itself only at the element"},
      {"Y(i) = J(i) Y(i) += t where t = Y(Y(i))", "2:33: error: `Y` may read itself only at"},
  };
  for (const auto& [body, cause] : mistakes) {
    EXPECT_THAT(error_of(over_table(body)), HasSubstr(cause));
  }
}

TEST(Bounds, WhatIsNotProvedIsRequiredOfTheSizes) {
  expect_sizes("Y = X(2)", [](auto n, auto) { return n >= 3; });
  expect_sizes("Y(i) = W(i) where i in 0:N", [](auto n, auto k) { return n <= k; });
  expect_sizes("Y(i) = W(3*i) where i in 0:N", [](auto n, auto k) { return 3 * (n - 1) < k; });
  expect_sizes("Y(i) = W(i/2) where i in 0:N", [](auto n, auto k) { return n <= 2 * k; });
  expect_sizes("Y(i) = X(i) Y(i) = W(i)", [](auto n, auto k) { return k <= n; });
}

TEST(Bounds, ARequirementHoldsWhenNothingIsRead) {
  expect_sizes("Y(i) = X(i) * W(4)", [](auto n, auto k) { return n == 0 || k >= 5; });
  expect_sizes("Y(i) = i > 2 ? W(i+1) : 0.0 where i in 0:N",
               [](auto n, auto k) { return n <= 3 || k > n; });
  expect_sizes("Y(i,k) = X(i+k) where i in 0:3, k in 0:K",
               [](auto n, auto k) { return k == 0 || k + 2 <= n; });
  expect_sizes("Y = K > 0 ? W(K-1) : X(0)", [](auto n, auto k) { return k > 0 || n > 0; });
  expect_sizes("Y +=! X(-1) where i in 3:1", [](auto, auto) { return true; });
}

TEST(Bounds, AnAccessThatAlwaysStraysIsRefused) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"Y(i) = X(i+1) where i in 0:N", "2:10: error: `X(i+1)` reads past the end of `X`"},
      {"Y(i) = X(i-1) where i in 0:N", "2:10: error: `X(i-1)` reads before the start of `X`"},
      {"Y(i) = X(i) > 0 ? X(i-1) : 0.0 where i in 0:N", "reads before the start"},
      {"Y(i) = i >= 0 ? X(i-1) : 0.0 where i in 0:N", "reads before the start"},
      {"Y = X(N)", "reads past the end"},
      {"Y(i) = X(i) Y(i) = 0 where i in 0:N+1", "2:15: error: `Y(i)` writes past the end of `Y`"},
  };
  for (const auto& [body, cause] : mistakes)
    EXPECT_THAT(error_of(over_vectors(body)), HasSubstr(cause));
}

std::string warnings_of(const std::string& body) {
  Warnings warnings;
  parse_notation({"k.tc", over_vectors(body)}, {}, warnings);
  return join(warnings["f"]);
}

TEST(Bounds, WarnsOfAGuardedReadThatMovesARange) {
  EXPECT_THAT(warnings_of("Y(i) = i > 0 ? X(i - 1) : 0.0"),
              testing::AllOf(testing::StartsWith("k.tc:2:18: warning: "), HasSubstr("is 1:N + 1"),
                             HasSubstr("`where i in 0:N`")));
  for (const char* body :
       {"Y(i) = i % 2 == 0 ? X(i + 1) : X(i - 1)", "Y(i) = i < N ? X(i) : W(i - N)",
        "Y(i) +=! k <= i ? X(i - k) * W(k) : 0.0", "Y(i) = i > 0 && X(i - 1) > 0"}) {
    EXPECT_THAT(warnings_of(body), HasSubstr("the range of `i`")) << body;
  }
  for (const char* body :
       {"Y(i) = i > 0 ? X(i - 1) : 0.0 where i in 0:N", "Y(i) +=! k <= i ? X(k) * W(i) : 0.0",
        "Y(i) = X(i + 1) - X(i)", "Y(i) +=! k > 0 ? X(i + k) * W(k) : 0.0"}) {
    EXPECT_EQ(warnings_of(body), "") << body;
  }
}

/// The reference throws if it reads out of bounds, so any sizes that are accepted must run.
TEST(Bounds, NoAcceptedSizesReadOutOfBounds) {
  const std::string subscripts[] = {
      "i - j",      "2*i + 3*j - 2",       "(i + j) / 2", "i * j",      "i % 3 + j",
      "abs(i - j)", "N - 1 - i / (j + 1)", "i * K + j",   "(i - j) / K"};
  const std::string guards[] = {"1 > 0", "i >= j", "2*i < N", "i != j", "i % 2 == 0 || 3*j < 2*i"};
  int runs = 0;
  for (const std::string& subscript : subscripts) {
    for (const std::string& guard : guards) {
      for (const std::string ranges : {"j in 0:K", "i in 0:K, j in 1:3"}) {
        const std::string text = over_vectors(
            fmt::format("Y(i) +=! {} ? X({}) : 0.0 where {}", guard, subscript, ranges));
        if (error_of(text) != "accepted") continue;
        for (int64_t code = 0; code < 25; ++code) {
          try {
            run(text, {{"N", code / 5 * 2}, {"K", code % 5}});
            ++runs;
          } catch (const InputError& error) {
            EXPECT_THAT(error.what(), HasSubstr("cannot run with these sizes")) << text;
          } catch (const InternalError& error) {
            ADD_FAILURE() << text << '\n' << error.what();
          }
        }
      }
    }
  }
  EXPECT_GT(runs, 1000);
}

}  // namespace
}  // namespace strop
