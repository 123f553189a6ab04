#include "measure/pairing.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace strop {
namespace {

/// Less than this is a tie however often it repeats: where code and data lie can make as much.
constexpr double kLeastGain = 0.004;

/// A few samples can agree by chance, so the noise is never taken to be less.
constexpr double kLeastNoise = 0.003;

/// What the noise of earlier series weighs against a series' own, in rounds.
constexpr double kRememberedRounds = 4;

/// The standard deviation that normal data with this median absolute deviation would have.
/// Unlike the usual estimate, it ignores the rounds that another process cut into.
double robust_deviation(std::vector<double> values) {
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  return 1.4826 * median(std::move(values));
}

/// In logarithms of ratios, so that negative is faster.
struct Estimate {
  double centre = 0;
  double noise = 0;
  double standard_error = 0;
};

Estimate estimate(const std::vector<PairedRound>& rounds, double earlier_noise) {
  std::vector<double> logs;
  logs.reserve(rounds.size());
  for (const PairedRound& round : rounds) logs.push_back(std::log(round.ratio()));

  const auto count = static_cast<double>(logs.size());
  const double own_share = (count - 1) / (count - 1 + kRememberedRounds);
  const double own_noise = robust_deviation(logs);
  const double noise = std::max(
      kLeastNoise,
      std::sqrt(std::lerp(earlier_noise * earlier_noise, own_noise * own_noise, own_share)));
  // A median scatters by √(π/2) times as much as a mean.
  return {median(std::move(logs)), noise, noise * std::sqrt(std::numbers::pi / 2 / count)};
}

size_t rounds_within(double seconds, double round_seconds, double least, double most) {
  return static_cast<size_t>(std::clamp(std::ceil(seconds / round_seconds), least, most));
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

double Series::quantile(double share) const {
  std::vector<double> ratios(rounds.size());
  std::ranges::transform(rounds, ratios.begin(), &PairedRound::ratio);
  std::ranges::sort(ratios);
  const double position = share * static_cast<double>(ratios.size() - 1);
  const double below = std::floor(position);
  return std::lerp(ratios.at(static_cast<size_t>(below)),
                   ratios.at(static_cast<size_t>(std::ceil(position))), position - below);
}

/// When a series ends. Margins are in standard errors.
struct Pairing::Rules {
  size_t least_rounds = 0;
  size_t most_rounds = 0;
  double losing_margin = 0;
  double early_margin = 0;  ///< To win before the last round. Each look is a chance for luck.
  double final_margin = 0;
};

void Pairing::calibrate(const std::vector<double>& samples) {
  std::vector<double> steps;
  for (size_t i = 1; i < samples.size(); ++i) {
    steps.push_back(std::abs(std::log(samples[i] / samples[i - 1])));
  }
  if (!steps.empty()) noise_ = std::max(kLeastNoise, 1.4826 * median(std::move(steps)));
}

Series Pairing::screen(const Sampler& candidate, const Sampler& incumbent, double round_seconds,
                       std::vector<PairedRound> rounds) {
  const Rules rules{.least_rounds = rounds_within(0.05, round_seconds, 1, 3),
                    .most_rounds = rounds_within(0.08, round_seconds, 2, 12),
                    .losing_margin = 1.5,
                    .early_margin = 2,
                    .final_margin = 0.75};
  return play(rules, candidate, incumbent, std::move(rounds));
}

Series Pairing::rematch(const Sampler& candidate, const Sampler& incumbent, double round_seconds) {
  const Rules rules{.least_rounds = rounds_within(0.1, round_seconds, 3, 10),
                    .most_rounds = rounds_within(0.4, round_seconds, 6, 200),
                    .losing_margin = 1,
                    .early_margin = 3.5,
                    .final_margin = 2.2};
  return play(rules, candidate, incumbent, {});
}

Series Pairing::play_off(const Sampler& candidate, const Sampler& incumbent, double round_seconds,
                         double seconds) {
  const size_t least = rounds_within(0.5, round_seconds, 4, 8);
  const Rules rules{.least_rounds = least,
                    .most_rounds = std::max(least, rounds_within(seconds, round_seconds, 1, 1000)),
                    .losing_margin = 2,
                    .early_margin = 3.5,
                    .final_margin = 1};
  return play(rules, candidate, incumbent, {});
}

Series Pairing::compare(const Sampler& candidate, const Sampler& incumbent, double round_seconds,
                        double seconds) {
  const size_t rounds = std::max(rounds_within(0.2, round_seconds, 3, 7),
                                 rounds_within(seconds, round_seconds, 1, 1000));
  return play({.least_rounds = rounds, .most_rounds = rounds}, candidate, incumbent, {});
}

Series Pairing::play(const Rules& rules, const Sampler& candidate, const Sampler& incumbent,
                     std::vector<PairedRound> rounds) {
  while (rounds.size() < rules.least_rounds) rounds.push_back(play_round(candidate, incumbent));
  while (true) {
    const auto [centre, noise, error] = estimate(rounds, noise_);
    const bool last = rounds.size() >= rules.most_rounds;
    const double margin = last ? rules.final_margin : rules.early_margin;
    const bool won = centre < -kLeastGain && centre + (margin * error) < 0;
    // A gain too small to be told from noise by the last round is not worth playing for.
    const double played =
        static_cast<double>(rounds.size()) / static_cast<double>(rules.most_rounds);
    const double needed = std::max(kLeastGain, rules.final_margin * error * std::sqrt(played));
    const bool lost = centre - (rules.losing_margin * error) > -needed;
    if (won || lost || last) {
      noise_ = std::midpoint(noise_, noise);
      return {.rounds = std::move(rounds), .ratio = std::exp(centre), .faster = won};
    }
    rounds.push_back(play_round(candidate, incumbent));
  }
}

/// A coin orders every other round and the next is its mirror image. Going first or second then
/// favours neither kernel, and no periodic disturbance can keep hitting the same one.
PairedRound Pairing::play_round(const Sampler& candidate, const Sampler& incumbent) {
  coin_ = (coin_ * 6364136223846793005U) + 1442695040888963407U;  // Knuth's linear congruence.
  candidate_first_ = rounds_played_++ % 2 == 0 ? (coin_ >> 63U) != 0 : !candidate_first_;

  PairedRound round;
  if (candidate_first_) round.candidate = candidate();
  round.incumbent = incumbent();
  if (!candidate_first_) round.candidate = candidate();
  return round;
}

}  // namespace strop
