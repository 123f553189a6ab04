// What a workload's trials say about its search. These are functions of plain values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/survey.h"

namespace strop::dashboard {

/// How the time depends on one of the sketch's questions.
struct ChoiceEffect {
  struct Value {
    int64_t value = 0;
    int64_t trials = 0;
    RecordId best_trial = 0;
    std::array<double, 5> seconds{};  ///< The least, the quartiles and the greatest.
  };

  std::string name;
  double importance = 0;  ///< The share of the variance of log time that it accounts for: ω².
  std::vector<Value> values;
};

/// The most important first. Each trial must have a positive time.
std::vector<ChoiceEffect> choice_effects(const std::vector<TrialRecord>& trials);

/// What the messages of one cause share: the first line, with `#` for each number.
std::string cause_of(std::string_view message);

/// At most `count` of the steps, and always the first and the last.
std::vector<Improvement> thin_out(const std::vector<Improvement>& steps, size_t count);

/// Whether more time is worth spending.
struct Outlook {
  std::string verdict;
  std::string reason;
};

struct SearchSoFar {
  std::vector<Improvement> steps;
  int64_t trials = 0;
  std::optional<double> share_of_limit;
  std::string ending;  ///< Of the latest run.
};

Outlook outlook_of(const SearchSoFar& search);

}  // namespace strop::dashboard
