#include "ui/server/analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <utility>

#include "ui/units.h"

namespace strop::dashboard {
namespace {

constexpr int64_t kTrialsForATrend = 30;
constexpr double kNearTheLimit = 0.9;
constexpr double kWorthwhileGain = 0.02;

/// The times and ids of the trials that gave one answer.
using Group = std::vector<std::pair<double, RecordId>>;

/// Running sums of log time.
struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(const Group& group) {
    for (const auto& [seconds, id] : group) {
      const double value = std::log(seconds);
      count += 1;
      sum += value;
      squares += value * value;
    }
  }

  /// The sum of the squared distances from the mean.
  double spread() const { return squares - (sum * sum / count); }
};

/// Of one-way analysis of variance. Unlike the plain share, it does not grow with the groups.
double omega_squared(const std::map<int64_t, Group>& groups) {
  constexpr double kRounding = 1e-6;
  Moments all;
  double within = 0;
  for (const auto& [value, group] : groups) {
    Moments one;
    one.add(group);
    within += one.spread();
    all.add(group);
  }
  const auto count = static_cast<double>(groups.size());
  const double total = all.spread();
  if (all.count <= count || total < kRounding) return 0;
  const double noise = within / (all.count - count);
  return std::clamp((total - within - ((count - 1) * noise)) / (total + noise), 0.0, 1.0);
}

ChoiceEffect::Value summarize(int64_t value, Group group) {
  std::ranges::sort(group);
  ChoiceEffect::Value summary{
      .value = value, .trials = std::ssize(group), .best_trial = group.front().second};
  for (size_t quarter = 0; quarter < summary.seconds.size(); ++quarter) {
    const size_t place = quarter * (group.size() - 1);  // In quarters of a rank.
    summary.seconds.at(quarter) = std::lerp(group[place / 4].first, group[(place + 3) / 4].first,
                                            static_cast<double>(place % 4) / 4);
  }
  return summary;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The share of the time that the trials after `number` took off.
double gain_after(const std::vector<Improvement>& steps, int64_t number) {
  auto then = std::ranges::upper_bound(steps, number, {}, &Improvement::number);
  if (then != steps.begin()) --then;
  return std::max(0.0, 1 - (steps.back().seconds / then->seconds));
}

}  // namespace

std::vector<ChoiceEffect> choice_effects(const std::vector<TrialRecord>& trials) {
  std::map<std::string, std::map<int64_t, Group>> questions;
  for (const TrialRecord& trial : trials) {
    for (const auto& [name, value] : trial.choices) {
      questions[name][value].emplace_back(trial.seconds.value(), trial.id);
    }
  }
  std::vector<ChoiceEffect> effects;
  for (const auto& [name, groups] : questions) {
    ChoiceEffect effect{.name = name, .importance = omega_squared(groups)};
    for (const auto& [value, group] : groups) effect.values.push_back(summarize(value, group));
    effects.push_back(std::move(effect));
  }
  std::ranges::sort(effects, {}, [](const ChoiceEffect& effect) {
    return std::pair(-effect.importance, effect.name);
  });
  return effects;
}

std::string cause_of(std::string_view message) {
  const std::string_view line = message.substr(0, message.find('\n'));
  std::string cause;
  bool in_number = false;
  for (size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    const bool is_sign =
        (letter == '-' || letter == '+') && i + 1 < line.size() && is_digit(line[i + 1]);
    // Letters go on with a number, as in `1.5e-05` and `0x7f`.
    const bool goes_on =
        in_number && (std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == '.');
    const bool is_numeric = is_digit(letter) || is_sign || goes_on;
    if (!is_numeric || !in_number) cause += is_numeric ? '#' : letter;
    in_number = is_numeric;
  }
  return cause;
}

std::vector<Improvement> thin_out(const std::vector<Improvement>& steps, size_t count) {
  if (steps.size() <= count) return steps;
  std::vector<Improvement> kept;
  for (size_t i = 0; i < count; ++i) kept.push_back(steps[i * (steps.size() - 1) / (count - 1)]);
  return kept;
}

Outlook outlook_of(const SearchSoFar& search) {
  if (search.steps.empty()) return {"unknown", "No trial has worked yet."};
  if (search.share_of_limit >= kNearTheLimit) {
    return {"at_limit", fmt::format("The best reaches {:.0f}% of the device's limit.",
                                    100 * *search.share_of_limit)};
  }
  if (search.ending == "limit") return {"at_limit", "The search ended at the device's limit."};
  if (search.ending == "exhausted") return {"converged", "Every schedule has been tried."};
  if (search.ending == "converged") {
    return {"converged", "The search found nothing faster near the best for a long while."};
  }
  if (search.trials < kTrialsForATrend) {
    return {"unknown",
            fmt::format("A trend takes more than {}.", format_count(search.trials, "trial"))};
  }
  const int64_t half = search.trials / 2;
  const double gain = gain_after(search.steps, half);
  return {gain >= kWorthwhileGain ? "improving" : "flat",
          fmt::format("The last {} trials took {:.1f}% off the time.", search.trials - half,
                      100 * gain)};
}

}  // namespace strop::dashboard
