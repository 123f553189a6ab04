// Compiled float32 built-ins against libm's float64 functions. Each test prints what it measured.

#include <cstdlib>
#include <numbers>
#include <random>

#include "tests/math/subjects.h"

namespace strop {
namespace {

constexpr int kBatch = 1 << 15;

/// How many values a function is tried on. All 2^32 take several minutes for each function.
int64_t sample_size() {
  if (std::getenv("STROP_EVERY_FLOAT") != nullptr) return int64_t{1} << 32;
  return std::getenv("STROP_FULL_TESTS") != nullptr ? 1 << 24 : 1 << 17;
}

/// The largest error of one function on each instruction set that runs here.
class Survey {
 public:
  explicit Survey(Subject subject) : subject_(std::move(subject)) {
    for (const Target& target : runnable_targets()) {
      entries_.push_back({target.name(), {call_of(subject_.name, subject_.arity), target}});
    }
  }

  void add(float a, float b = 0) {
    batch_.add(a, b);
    if (batch_.a.size() == kBatch) measure_batch();
  }

  void expect_within_bound() {
    measure_batch();
    for (const Entry& entry : entries_) {
      const std::string finding = fmt::format("{} on {}: {:.3f} ULP at ({:a}, {:a})", subject_.name,
                                              entry.target, entry.worst, entry.a, entry.b);
      fmt::print("{}\n", finding);
      EXPECT_LE(entry.worst, subject_.ulps) << finding;
    }
  }

 private:
  struct Entry {
    std::string target;
    Map<float> map;
    double worst = 0;
    float a = 0;  ///< Where it was.
    float b = 0;
  };

  void measure_batch() {
    const size_t count = batch_.a.size();
    std::vector<double> exact(count);
    for (size_t i = 0; i < count; ++i) exact[i] = subject_.reference(batch_.a[i], batch_.b[i]);
    for (Entry& entry : entries_) {
      const std::vector<float> results = entry.map(batch_);
      for (size_t i = 0; i < count; ++i) {
        const double error = ulps_between(results[i], exact[i]);
        if (error <= entry.worst) continue;
        entry.worst = error;
        entry.a = batch_.a[i];
        entry.b = batch_.b[i];
      }
    }
    batch_ = {};
  }

  Subject subject_;
  std::vector<Entry> entries_;
  Inputs<float> batch_;
};

class Random {
 public:
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(bits_); }

  /// Every finite float is as likely as any other.
  float any() {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(bits_()));
    return std::isfinite(value) ? value : any();
  }

 private:
  std::mt19937 bits_{1};
};

/// Bit patterns at an odd stride, and more from the range where most functions do their work.
void add_values(Survey& survey, int64_t count) {
  const int64_t stride = ((int64_t{1} << 32) / count) | 1;
  for (int64_t bits = 0; bits <= UINT32_MAX; bits += stride) {
    survey.add(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  Random random;
  for (int64_t i = 0; i < count / 8; ++i) {
    survey.add(random.between(-4, 4));
    survey.add(random.between(-160, 160));
  }
}

void add_pairs(Survey& survey, int64_t count) {
  Random random;
  for (int64_t i = 0; i < count / 2; ++i) {
    const std::array values{random.any(), random.any(), random.between(-9, 9),
                            random.between(-9, 9)};
    survey.add(values[0], values[1]);
    survey.add(values[2], values[3]);
  }
}

/// Most pairs of floats give a power of 0, 1 or infinity. These give all that lies between.
void add_powers(Survey& survey, int64_t count) {
  Random random;
  for (int64_t i = 0; i < count / 8; ++i) {
    for (const float base : {std::abs(random.any()), random.between(0.5, 2)}) {
      const float exponent = random.between(-152, 130) / std::log2(base);
      survey.add(base, exponent);
      survey.add(-base, std::rint(exponent));
    }
  }
}

/// The floats nearest to multiples of π/2, where the most bits cancel.
void add_quarter_turns(Survey& survey) {
  for (int turns = 1; turns < 100'000; ++turns) {
    survey.add(static_cast<float>(turns * (std::numbers::pi / 2)));
  }
  survey.add(16367173 * 0x1p72F);  // No float comes closer to one.
}

void expect_accurate(const Subject& subject, int64_t count) {
  Survey survey(subject);
  if (subject.arity == 1) {
    add_values(survey, count);
  } else {
    add_pairs(survey, count / 2);
  }
  if (subject.name == "pow") add_powers(survey, count);
  if (subject.name == "sin" || subject.name == "cos" || subject.name == "tan") {
    add_quarter_turns(survey);
  }
  survey.expect_within_bound();
}

using InlineCode = testing::TestWithParam<Subject>;
using LibmCall = testing::TestWithParam<Subject>;

TEST_P(InlineCode, IsWithinItsBound) { expect_accurate(GetParam(), sample_size()); }

TEST_P(LibmCall, IsWithinItsBound) { expect_accurate(GetParam(), sample_size() / 4); }

INSTANTIATE_TEST_SUITE_P(Accuracy, InlineCode, testing::ValuesIn(inline_subjects()), name_of);
INSTANTIATE_TEST_SUITE_P(Accuracy, LibmCall, testing::ValuesIn(libm_subjects()), name_of);

}  // namespace
}  // namespace strop
