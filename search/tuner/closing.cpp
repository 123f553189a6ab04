#include "search/tuner/closing.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/support/text.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

/// With fewer samples than this to go on, a play-off would be a toss of a coin.
constexpr double kLeastPlayOffSamples = 20;

/// A measurement's check and its fewest rounds.
constexpr double kLeastMeasurementSamples = 12;

/// The default schedule and the roofline, and then each library.
constexpr int kOwnMeasurements = 2;
constexpr int kUsualLibraries = 2;

/// About what one sample of a kernel takes.
double sample_seconds(double call_seconds) { return std::max(call_seconds, 1.5e-3); }

ClosingTimes closing_times(double search_seconds, double best_seconds, int64_t libraries,
                           std::optional<double> most_seconds) {
  const double most = std::max(0.0, most_seconds.value_or(HUGE_VAL));
  const auto count = static_cast<double>(kOwnMeasurements + libraries);
  const double series = std::min({0.0125 * search_seconds, 2.0, most / count});
  const double measurements =
      count * (0.03 + series + (kLeastMeasurementSamples * sample_seconds(best_seconds)));
  return {.play_offs = std::min(std::clamp(0.04 * search_seconds, 0.1, 30.0), most - measurements),
          .series = series,
          .measurements = measurements};
}

}  // namespace

double closing_seconds(double search_seconds, double best_seconds) {
  const ClosingTimes times = closing_times(search_seconds, best_seconds, kUsualLibraries, {});
  return times.play_offs + times.measurements;
}

ClosingTimes Closing::times(double search_seconds, std::optional<double> most_seconds) const {
  return closing_times(search_seconds, best().seconds.value(), std::ssize(choice_.vendors),
                       most_seconds);
}

void Closing::run(const ClosingTimes& times, std::optional<Bound> bound) {
  play_off(times.play_offs);
  meet_challengers(times.series);
  meet_default(times.series);
  if (bound) measure_share_of_peak(*bound, times.series);
  meet_libraries(times.series);
}

/// Most end early, and leave their time to the rest.
void Closing::play_off(double seconds) {
  const Stopwatch stopwatch;
  const double least = kLeastPlayOffSamples * sample_seconds(best().seconds.value());
  if (seconds < least) return;
  for (const Finalists::Finalist& rival : parts_.finalists.gather(parts_.finalists.runners_up())) {
    const double left = seconds - stopwatch.seconds();
    if (left < least) return;
    try_rival(rival, std::max(left / 3, least));
  }
}

/// A merge ranked these by times from different moments, so they get a play-off however short the
/// time.
void Closing::meet_challengers(double seconds) {
  for (const TrialRecord& trial : parts_.database.challengers(best().workload)) {
    if (trial.compiler != best().compiler) continue;
    if (trial.id != best().id) try_rival(parts_.finalists.gather({trial.id}).front(), seconds);
    parts_.database.dismiss_challenger(trial.id);
  }
}

void Closing::try_rival(const Finalists::Finalist& rival, double seconds) {
  try {
    settle(rival.trial, parts_.referee.play_off(rival.code(), seconds));
  } catch (const CandidateFailure& failure) {
    parts_.log(fmt::format("trial {} fails its play-off: {}", rival.trial.id, failure.what()));
  }
}

/// This is also the speed-up, which the product of the winners' ratios would overstate.
void Closing::meet_default(double seconds) {
  const std::optional<RecordId> id = parts_.finalists.default_trial();
  if (!id) return;
  try {
    const double speedup = id == best().id ? 1 : compare_with_default(*id, seconds);
    TrialRecord winner = best();
    winner.speedup = speedup;
    parts_.history.crown(winner);
  } catch (const CandidateFailure& failure) {
    parts_.log(fmt::format("the default schedule no longer works: {}", failure.what()));
  }
}

/// If the default seems the faster, it gets a play-off. Returns its time over the winner's.
double Closing::compare_with_default(RecordId trial, double seconds) {
  const Finalists::Finalist rival = parts_.finalists.gather({trial}).front();
  Series series = parts_.referee.compare(rival.code(), seconds);
  if (series.ratio >= 1) return series.ratio;

  const Series second = parts_.referee.play_off(rival.code(), seconds);
  settle(rival.trial, second);
  if (second.faster) return 1;
  series.rounds.insert(series.rounds.end(), second.rounds.begin(), second.rounds.end());
  return series.quantile(0.5);
}

void Closing::measure_share_of_peak(Bound bound, double seconds) {
  try {
    TrialRecord winner = best();
    // A kernel can pass a probe, as when it reads only part of an input.
    winner.share_of_peak = std::min(1.0, parts_.referee.meet_roofline(bound, seconds).ratio);
    parts_.history.crown(winner);
  } catch (const CandidateFailure& failure) {
    parts_.log(fmt::format("cannot measure the share of peak: {}", failure.what()));
  }
}

void Closing::meet_libraries(double seconds) {
  std::vector<BaselineRecord> baselines;
  std::vector<std::string> names;
  for (const Vendor vendor : choice_.vendors) {
    names.push_back(to_string(vendor));
    if (const auto baseline = meet_library(vendor, seconds)) baselines.push_back(*baseline);
  }
  if (baselines.empty()) {
    baselines.push_back(
        {.message = names.empty() ? choice_.why_none : "cannot find " + join(names, " or ")});
  }
  parts_.database.set_baselines(best().id, baselines);
}

/// Empty if it is not installed.
std::optional<BaselineRecord> Closing::meet_library(Vendor vendor, double seconds) {
  const std::string name = to_string(vendor);
  try {
    const std::optional<LibraryMatch> match = parts_.referee.meet_library(vendor, seconds);
    if (!match) return std::nullopt;
    const auto& [library, series] = *match;
    parts_.log(fmt::format("{}'s `{}` takes {:.3f} of the best in {} rounds", name,
                           library.entry_point, series.ratio, series.rounds.size()));
    return BaselineRecord{.library = name,
                          .version = library.version,
                          .ratio = series.ratio,
                          .ratio_low = series.quantile(0.25),
                          .ratio_high = series.quantile(0.75),
                          .rounds = std::ssize(series.rounds)};
  } catch (const CandidateFailure& failure) {
    return BaselineRecord{
        .library = name,
        .message = fmt::format("{}: {}", to_string(failure.status), failure.what())};
  }
}

void Closing::settle(const TrialRecord& rival, const Series& series) {
  parts_.log(fmt::format("final rematch: trial {} takes {:.3f} of the best in {} rounds{}",
                         rival.id, series.ratio, series.rounds.size(),
                         series.faster ? ", and is the new best" : ""));
  if (!series.faster) return;
  TrialRecord winner = rival;
  winner.incumbent = true;
  winner.seconds = std::min(rival.seconds, best().seconds);
  parts_.history.crown(winner);
}

}  // namespace strop
