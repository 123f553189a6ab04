#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "tests/checker/candidates.h"
#include "tests/program_builder.h"

namespace strop::build {
namespace {

struct Moments {
  float count = 0, mean = 0, squares = 0;

  void step(float x, int /*column*/) {
    const float gap = x - mean;
    mean += gap / ++count;
    squares += gap * (x - mean);
  }
  void merge(const Moments& other) {
    const float gap = other.mean - mean, share = other.count / std::max(count + other.count, 1.0F);
    squares += other.squares + (gap * gap * count * share);
    mean += gap * share;
    count += other.count;
  }
  /// With the count that the row should have, so that only the inexact results can show a fault.
  void store(const Call& call, int64_t row, int columns) const {
    call.tensor(1)[row] = static_cast<float>(columns);
    call.tensor(2)[row] = mean;
    call.tensor(3)[row] = squares;
  }
};

float keeping_nan(float a, float b) { return a > b || std::isnan(a) ? a : b; }

struct Exponentials {
  float peak = std::numeric_limits<float>::lowest(), sum = 0;

  void step(float x, int /*column*/) { merge({x, 1}); }
  void merge(const Exponentials& other) {
    const float next = keeping_nan(peak, other.peak);
    sum = (sum * std::exp(peak - next)) + (other.sum * std::exp(other.peak - next));
    peak = next;
  }
  void store(const Call& call, int64_t row, int /*columns*/) const {
    call.tensor(1)[row] = peak;
    call.tensor(2)[row] = sum;
  }
};

template <bool BreaksTies>
struct Winner {
  float value = -INFINITY;
  int32_t position = std::numeric_limits<int32_t>::max();

  void step(float x, int column) { merge({x, column}); }
  void merge(const Winner& other) {
    if (other.value > value || (BreaksTies && other.value == value && other.position < position)) {
      *this = other;
    }
  }
  void store(const Call& call, int64_t row, int /*columns*/) const {
    call.tensor(1)[row] = value;
    call.tensor<int32_t>(2)[row] = position;
  }
};

class Rows : public testing::TestWithParam<std::pair<int, int>> {
 protected:
  Checker checker_for(const Reducer& reducer, bool takes_column = false) const {
    return {row_reduction(reducer, rows, columns, takes_column), {}};
  }

  /// Folds in lanes, which it merges as a tree. The last row has `extra` more terms, all zero.
  template <typename State>
  KernelCall folding(int lanes, int extra = 0) const {
    return candidate([=, this](const Call& call) {
      for (int row = 0; row < rows; ++row) {
        std::vector<State> states(lanes);
        for (int c = 0; c < columns + (row == rows - 1 ? extra : 0); ++c) {
          states[c % lanes].step(c < columns ? call.tensor(0)[(row * columns) + c] : 0, c);
        }
        for (int half = lanes / 2; half > 0; half /= 2) {
          for (int lane = 0; lane < half; ++lane) states[lane].merge(states[lane + half]);
        }
        states[0].store(call, row, columns);
      }
    });
  }

  template <typename State>
  void expect_any_lanes_pass_and_one_wrong_term_fails(Checker checker) const {
    for (const int lanes : {1, 8, 256}) {
      const Verdict verdict = checker.check(folding<State>(lanes), Rigor::Thorough);
      EXPECT_THAT(verdict, passes()) << lanes << " lanes";
      EXPECT_LT(verdict.worst_error, 0.5);
    }
    for (const int extra : {-1, 1}) {
      EXPECT_THAT(checker.check(folding<State>(8, extra)),
                  fails_with(fmt::format("[{}] is", rows - 1)));
    }
  }

  int rows = GetParam().first;
  int columns = GetParam().second;
};

TEST_P(Rows, WelfordPassesInAnyLanesButNotWithADroppedOrPaddingTerm) {
  expect_any_lanes_pass_and_one_wrong_term_fails<Moments>(checker_for(welford()));
}

TEST_P(Rows, InputsThatShareARoundedFactorRaiseNoAlarm) {
  struct Scaled : Moments {
    void step(float x, int column) { Moments::step(x * (1 / 41.0F), column); }
  };
  Program program = row_reduction(welford(), rows, columns);
  program.stages[0].values[0] = program.stages[0].values[0] / real(41);
  expect_any_lanes_pass_and_one_wrong_term_fails<Scaled>({program, {}});
}

TEST_P(Rows, OnlineSoftmaxPassesInAnyLanesButNotWithADroppedOrPaddingTerm) {
  expect_any_lanes_pass_and_one_wrong_term_fails<Exponentials>(checker_for(online_softmax()));
}

INSTANTIATE_TEST_SUITE_P(ShortLongAndMany, Rows,
                         testing::Values(std::pair{50, 3}, std::pair{2, 2000}, std::pair{200, 70}));

using TiedRows = Rows;

TEST_P(TiedRows, AnArgmaxMustPickTheSameOfEqualValues) {
  Checker checker = checker_for(argmax(), true);
  EXPECT_THAT(checker.check(folding<Winner<true>>(8), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(folding<Winner<false>>(8)), fails_with("on small integers, A1["));
}

TEST_P(TiedRows, AMergeThatBreaksItsPromiseDoesNotExcuseAWrongAnswer) {
  Reducer broken = welford();
  broken.merge[2] = slot(2) + slot(5);
  struct Sloppy : Moments {
    void merge(const Sloppy& other) {
      const float sum = squares + other.squares;
      Moments::merge(other);
      squares = sum;
    }
  };
  Checker checker = checker_for(broken);
  EXPECT_THAT(checker.check(folding<Sloppy>(1)), passes());
  EXPECT_THAT(checker.check(folding<Sloppy>(8)), fails_with("A2["));
}

INSTANTIATE_TEST_SUITE_P(Few, TiedRows, testing::Values(std::pair{10, 50}));

}  // namespace
}  // namespace strop::build
