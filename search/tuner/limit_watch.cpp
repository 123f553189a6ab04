#include "search/tuner/limit_watch.h"

#include <cmath>

namespace strop {
namespace {

constexpr int64_t kTrialsBetweenLooks = 64;
constexpr double kLeastRoughShare = 0.9;

/// A kernel that is well past the peak does less than was counted, and so has some other limit.
bool is_at_peak(double share) { return std::abs(share - 1) <= 0.02; }

}  // namespace

bool LimitWatch::is_reached(int64_t trials, double rough_share, const Meter& measure) {
  if (trials < trials_at_last_look_ + kTrialsBetweenLooks) return false;
  trials_at_last_look_ = trials;
  // Each look is a chance for luck, so a long series must confirm the short one.
  return rough_share >= kLeastRoughShare && is_at_peak(measure(0.05)) && is_at_peak(measure(1));
}

}  // namespace strop
