#include "search/tuner/limit_watch.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace strop {
namespace {

constexpr int64_t kTrialsBetweenLooks = 64;
constexpr double kLeastRoughShare = 0.9;
constexpr double kLeastShareOfFastestProbe = 0.95;

/// A kernel that is well past the peak does less than was counted, and so has some other limit.
/// A busy machine can slow the probe to a poor kernel's pace, so its fastest time counts too.
bool is_at_peak(const Series& series, double least_seconds) {
  std::vector<double> times;
  for (const PairedRound& round : series.rounds) {
    least_seconds = std::min(least_seconds, round.candidate);
    times.push_back(round.incumbent);
  }
  return std::abs(series.ratio - 1) <= 0.02 &&
         least_seconds >= kLeastShareOfFastestProbe * median(times);
}

}  // namespace

LimitWatch::LimitWatch(int64_t trials)
    : trials_at_last_look_(trials - (trials % kTrialsBetweenLooks)) {}

bool LimitWatch::is_reached(int64_t trials, double best_seconds, double least_seconds,
                            const Meter& measure) {
  if (trials < trials_at_last_look_ + kTrialsBetweenLooks) return false;
  trials_at_last_look_ = trials;
  // Each look is a chance for luck, so a long series must confirm the short one.
  return least_seconds >= kLeastRoughShare * best_seconds &&
         is_at_peak(measure(0.05), least_seconds) && is_at_peak(measure(1), least_seconds);
}

}  // namespace strop
