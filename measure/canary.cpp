#include "measure/canary.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strop {
namespace {

/// Less is within what waking threads and a changing clock rate do to an idle machine.
constexpr double kDisturbance = 1.3;

/// The usual speed is the median of this many readings, of which none stands for over that long.
constexpr int kRemembered = 33;
constexpr double kSecondsPerReading = 0.125;

constexpr int kMostRepeats = 2;

}  // namespace

Canary::Canary(std::function<CanaryReading()> read)
    : read_(std::move(read)), recent_(kRemembered, 1.0) {}

Conditions Canary::watch(const std::function<void()>& measure) {
  start();
  measure();
  return repeat(measure, [](double /*slowdown*/) { return kMostRepeats; });
}

Conditions Canary::review(Series& series, const std::function<Series()>& again) {
  const auto most_repeats = [&](double slowdown) {
    if (series.faster) return kRemembered;
    // A disturbance comes in lumps, so it can do more to a sample than to the whole series.
    return series.ratio < 2 * slowdown ? kMostRepeats : 0;
  };
  const Conditions conditions = repeat([&] { series = again(); }, most_repeats);
  if (conditions.disturbed) series.faster = false;
  return conditions;
}

Conditions Canary::repeat(const std::function<void()>& again,
                          const std::function<int(double)>& most_repeats) {
  for (int repeats = 0;; ++repeats) {
    const CanaryReading reading = read_();
    const double usual = median({recent_.begin(), recent_.end()});
    remember(reading);
    const bool disturbed = reading.slowdown > kDisturbance * usual;
    if (!disturbed || repeats >= most_repeats(reading.slowdown)) {
      return {.repeats = repeats, .disturbed = disturbed, .noisy = reading.slowdown > kDisturbance};
    }
    again();
  }
}

void Canary::remember(const CanaryReading& reading) {
  const double copies =
      std::clamp<double>(std::ceil(reading.seconds / kSecondsPerReading), 1, kRemembered);
  recent_.insert(recent_.end(), static_cast<size_t>(copies), reading.slowdown);
  recent_.erase(recent_.begin(), recent_.end() - kRemembered);
}

}  // namespace strop
