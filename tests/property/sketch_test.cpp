// The search's own schedules, on a machine whose caches are so small that little problems get
// bands, blocks and packing.

#include <gmock/gmock.h>

#include "core/frontend/ops.h"
#include "search/space/sketch.h"
#include "search/strategy/point.h"
#include "tests/property/targets.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

struct Subject {
  std::string name;
  std::string kernel;  ///< An op, or notation.
  Defines defines;
  Sizes largest;
};

void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.name; }

std::vector<Subject> subjects() {
  const Sizes image{{"N", 2}, {"C", 7}, {"H", 15}, {"W", 21}};
  const auto windowed = [&](Sizes sizes) {
    sizes.insert(image.begin(), image.end());
    sizes.insert({{"KH", 3}, {"KW", 4}});
    return sizes;
  };
  return {
      {"Attention",
       "attention",
       {{"causal", "true"}},
       {{"G", 3}, {"L", 30}, {"S", 40}, {"D", 9}, {"E", 20}}},
      {"Convolution", "conv2d", {{"padding", "1"}}, windowed({{"F", 20}})},
      {"StridedConvolution", "conv2d", {{"padding", "2"}, {"stride", "2"}}, windowed({{"F", 34}})},
      {"Depthwise", "depthwise_conv2d", {{"padding", "1"}, {"stride_w", "2"}}, windowed({})},
      {"Pooling", "avg_pool2d", {{"window", "3"}, {"stride", "2"}, {"padding", "1"}}, image},
      {"Linear", "linear", {{"activation", "gelu"}}, {{"M", 50}, {"N", 70}, {"K", 90}}},
      {"DeepMatmul", "matmul", {}, {{"M", 5}, {"N", 40}, {"K", 1500}}},
      {"FewRowsAndABias",
       R"(def f(float(G,M,K) X, float(K,N) W, float(N) B) -> (Y) {
            T(g,m,n) +=! X(g,m,k) * W(k,n)
            Y(g,m,n) = T(g,m,n) + B(n) })",
       {},
       {{"G", 2}, {"M", 7}, {"K", 60}, {"N", 150}}},
      {"Softmax", "softmax", {}, {{"R", 9}, {"C", 700}}},
      {"PointwiseConvolution",
       R"(def f(float(N,C,H,W) X, float(F,C) A, float(F) B) -> (Y) {
            T(n,f,y,x) +=! X(n,c,y,x) * A(f,c)
            Y(n,f,y,x) = fmax(T(n,f,y,x) + B(f), 0) })",
       {},
       {{"N", 2}, {"C", 40}, {"H", 9}, {"W", 7}, {"F", 33}}},
      {"TwoLayers",
       R"(def f(float(G,M,K) X, float(K,H) A, float(H,N) B) -> (Y) {
            T(g,m,h) +=! X(g,m,k) * A(k,h)
            U(g,m,h) = tanh(T(g,m,h))
            Y(g,m,n) +=! U(g,m,h) * B(h,n) })",
       {},
       {{"G", 3}, {"M", 29}, {"K", 12}, {"H", 40}, {"N", 20}}},
      {"Blur",
       R"(def f(float(H,W) X) -> (Y) {
            T(y,x) = exp(X(y,x))
            Y(y,x) = T(y,x) + T(y+1,x) + T(y+2,x) })",
       {},
       {{"H", 60}, {"W", 90}}},
  };
}

class Sketches : public testing::TestWithParam<Subject> {};

TEST_P(Sketches, MatchTheReference) {
  const Subject& subject = GetParam();
  const Program program = subject.kernel.starts_with("def ")
                              ? parse_notation({"k.tc", subject.kernel}).at(0)
                              : op_program(subject.kernel, subject.defines);
  const uint64_t first = first_seed();
  for (uint64_t seed = first; seed <= first + (case_count() / 50); ++seed) {
    RandomEngine random(seed);
    PropertyCase drawn{.seed = seed, .text = subject.name, .symbolic = seed % 5 == 4};
    for (const auto& [name, largest] : subject.largest) {
      drawn.sizes[name] =
          largest - static_cast<int64_t>(random() % (seed % 3 == 2 ? largest : (largest + 3) / 4));
    }
    drawn.target = vector_shapes(1 + static_cast<int>(random() % 3)).at(random() % 9);
    drawn.target.caches = drawn.symbolic ? Caches{} : Caches{.l1 = 512, .l2 = 4096, .l3 = 32768};
    drawn.program = drawn.symbolic ? program : specialize(program, drawn.sizes);
    sample_point(
        [&](Chooser& chooser) { drawn.steps = sketch(drawn.program, drawn.target, chooser); }, 0.5,
        random);
    EXPECT_EQ(find_fault(drawn), "");
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Sketches, testing::ValuesIn(subjects()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace strop
