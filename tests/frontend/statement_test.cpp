#include <cmath>

#include "tests/frontend/kernels.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Values run_body(const std::string& body, int64_t n = 4, int64_t k = 2,
                const std::map<std::string, Values>& given = {}) {
  return run(over_vectors(body), {{"N", n}, {"K", k}}, given);
}

std::vector<std::string> tensor_names(const Program& program) {
  std::vector<std::string> names;
  for (const Tensor& tensor : program.tensors) names.push_back(tensor.name);
  return names;
}

TEST(Fold, StartsFromTheIdentity) {
  EXPECT_THAT(run_body("Y +=! X(i)"), ElementsAre(10));
  EXPECT_THAT(run_body("Y() *=! X(i)"), ElementsAre(24));
  EXPECT_THAT(run_body("Y min=! X(i)"), ElementsAre(1));
  EXPECT_THAT(run_body("Y max=! -X(i)"), ElementsAre(-1));
  EXPECT_THAT(run_body("Y max=! X(i)", 0), ElementsAre(-INFINITY));
  EXPECT_THAT(run_body("Y(i) +=! X(i)"), ElementsAre(1, 2, 3, 4));
}

TEST(Fold, GoesOnFromWhatTheTensorHolds) {
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) += W(k)"), ElementsAre(4, 5, 6, 7));
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) max= 2.5"), ElementsAre(2.5, 2.5, 3, 4));
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) +=! W(k)"), ElementsAre(3, 3, 3, 3));
}

TEST(Fold, ReadsTheCallersBufferIfNothingWroteItYet) {
  const std::string body = "Y(i) += X(i) * W(k) Y(i) *= 2 Y(i) = Y(i) + 1";
  EXPECT_THAT(run_body(body, 2, 2, {{"Y", {100, 200}}}), ElementsAre(207, 413));

  const Program program = parse(over_vectors(body));
  EXPECT_THAT(tensor_names(program), ElementsAre("X", "W", "Y.0", "Y.1", "Y.2", "Y"));
  EXPECT_EQ(program.tensor(program.parameters.back().read.value()).name, "Y.0");
  EXPECT_FALSE(parse(over_vectors("Y(i) +=! X(i)")).parameters.back().read);
}

TEST(Reassignment, LeavesEarlierReadersTheOldValue) {
  EXPECT_THAT(run_body("T(i) = X(i) U(i) = T(i) T(i) = 10 * T(i) Y(i) = T(i) + U(i)"),
              ElementsAre(11, 22, 33, 44));
}

TEST(Reassignment, KeepsTheElementsOutsideItsRange) {
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) = 0 where i in 1:N-1"), ElementsAre(1, 0, 0, 4));
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) += W(i)"), ElementsAre(2, 4, 3, 4));
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) *= W(k) where i in 2:N"), ElementsAre(1, 2, 6, 8));
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) min=! -X(i + k) * W(k) where i in 0:N-1"),
              ElementsAre(-4, -6, -8, 4));
  EXPECT_THAT(run_body("Y(i) = X(i) Y(i) = 0 where i in 9:2"), ElementsAre(1, 2, 3, 4));
}

TEST(Where, SetsRangesAndNamesSubexpressions) {
  EXPECT_THAT(run_body("Y(i) = u * u where t = X(i), u = t + 1"), ElementsAre(4, 9, 16, 25));
  EXPECT_THAT(run_body("Y +=! k where k in -1:N"), ElementsAre(5));
  EXPECT_THAT(run_body("Y +=! 1 where k in 5:2"), ElementsAre(0));
  EXPECT_THAT(run_body("Y(i) = i + K where exists X(i)"), ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(run_body("Y(i) = X(j) where j = N - 1 - i"), ElementsAre(4, 3, 2, 1));
}

TEST(Where, LoopsOverReducedIndicesNestInTheOrderOfTheText) {
  const Program program = parse(over_vectors("Y +=! X(a + b) * W(b) where b in 0:1"));
  std::vector<std::string> names;
  for (const Axis& axis : all_axes(program.stages[0])) names.push_back(program.name_of(axis.var));
  EXPECT_THAT(names, ElementsAre("a", "b"));
}

TEST(Signature, ListsSizesAndParametersInOrderOfAppearance) {
  const Program program = parse(
      "def f(float(M,K) A, float gain, float() cell, float(K,N,3) B) -> (Z, Y) {"
      " Y(m) +=! A(m,k) * gain Z = cell }");
  std::vector<std::string> names;
  for (const Var size : program.sizes) names.push_back(program.name_of(size));
  for (const Parameter& each : program.parameters)
    names.push_back(each.name + (each.scalar ? "!" : ""));
  EXPECT_THAT(names, ElementsAre("M", "K", "N", "A", "gain!", "cell", "B", "Z", "Y"));
}

TEST(Signature, AnOutputsNewNameIsASizeOnlyIfTheBodyUsesIt) {
  EXPECT_THAT(run("def f() -> (int32(N) Y) { Y(i) = i where i in 0:N }", {{"N", 3}}),
              ElementsAre(0, 1, 2));
  EXPECT_THAT(run("def f(float(N) X) -> (float(M) Y) { Y(i) = X(2*i) }", {{"N", 3}}),
              ElementsAre(1, 3));
}

TEST(Signature, ADeclaredExtentMustAgree) {
  const std::string text = "def f(float(N) X, float(K) W) -> (float(N) Y) { Y(i) = X(i) * W(i) }";
  EXPECT_THAT(shape_of(text, {{"N", 2}, {"K", 3}}), ElementsAre(2));
  EXPECT_THROW(shape_of(text, {{"N", 3}, {"K", 2}}), InputError);
  EXPECT_THAT(error_of("def f(float(N) X) -> (float(N) Y) { Y(i) = X(i + 1) }"),
              HasSubstr("`Y` is declared with the extent `N`"));
}

TEST(Signature, ATensorMayShareItsNameWithASizeOrAnIndex) {
  EXPECT_THAT(run("def f(float(W) W, float(W) k) -> (y) { y +=! W(k) * k(k) * W }", {{"W", 2}}),
              ElementsAre(10));
}

TEST(Statement, NamesTheCauseOfEachMistake) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"Y = X(i)", "2:7: error: `i` is not on the left, so it is reduced"},
      {"X(i) = W(i)", "2:1: error: `X` is an input"},
      {"T(i) = X(i)", "1:35: error: the output `Y` is never written"},
      {"T(i) += X(i)", "2:1: error: `T` holds nothing yet for `+=` to fold into"},
      {"Y(i) = Y(i) + X(i)", "2:8: error: `Y` is read before it is written"},
      {"Y(i) = X(i) Y(i) = Y(i + 1)", "2:20: error: `Y` may read itself only at the element"},
      {"Y(i) = X(i) Y(i,j) = X(i)", "2:13: error: `Y` has 1 dimension, but is given 2 subscripts"},
      {"Y +=! X", "2:7: error: `X` has 1 dimension, but is given 0 subscripts"},
      {"Y(i,i) = X(i)", "2:5: error: `i` is already an index"},
      {"Y(N) = X(N)", "2:3: error: `N` is already a size"},
      {"N = 1", "2:1: error: `N` is already a size"},
      {"Y(i) = X(i) where i = 1", "2:19: error: `i` is already an index"},
      {"Y(i) = 1 where i in 0:2, i in 0:3", "2:26: error: `i` already has a range"},
      {"Y(i) +=! X(k) where k in 0:i", "2:28: error: a range's bounds must be made of"},
      {"Y(i) = X(i * 0.5)", "2:10: error: a subscript must be an integer"},
  };
  for (const auto& [body, cause] : mistakes)
    EXPECT_THAT(error_of(over_vectors(body)), HasSubstr(cause));
}

TEST(Signature, NamesTheCauseOfEachMistake) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"def f(float a, float a) -> (y) { y = a }", "1:22: error: `a` is already a parameter"},
      {"def f(float a) -> (a) { a = 1 }", "1:20: error: `a` is already a parameter"},
      {"def f(float(N) X, int32 N) -> (y) { y = N }", "`N` is both a scalar and a size"},
      {"def f(float a) -> () { y = a }", "`f` has no outputs"},
      {"def f(float a) -> (float(2) y) { y = a }", "`y` is declared with rank 1"},
  };
  for (const auto& [text, cause] : mistakes) EXPECT_THAT(error_of(text), HasSubstr(cause));
}

}  // namespace
}  // namespace strop
