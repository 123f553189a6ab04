// Pairing cancels a slowdown that both kernels share. It cannot cancel one that hits some samples
// and spares others, or that suits one schedule, as a busy core suits a serial one. The canary says
// when the machine is slower than it has been of late. Nothing here reads a clock.
#pragma once

#include <deque>
#include <functional>

#include "measure/pairing.h"

namespace strop {

/// How the machine has done since the last reading.
struct CanaryReading {
  double slowdown = 1;  ///< Against the same machine when it is idle and at its fastest.
  double seconds = 0;
};

/// What the canary saw of one measurement.
struct Conditions {
  int repeats = 0;         ///< How often it was taken again.
  bool disturbed = false;  ///< The last take, too, was slower than the machine has been of late.
  bool noisy = false;      ///< It was slower than an idle machine, if only as usual.
};

/// A slowdown that lasts for 17 readings or 2 s becomes the usual speed, and costs nothing more.
class Canary {
 public:
  explicit Canary(std::function<CanaryReading()> read);

  /// Takes a measurement, and takes it again while it is disturbed, at most twice.
  Conditions watch(const std::function<void()>& measure);

  /// Marks the start of a series that is to be reviewed.
  void start() { read_(); }

  /// Plays a series again as `watch` would, unless it lost by more than the disturbance explains.
  /// A win is played until it is undisturbed or lost, and is made a tie if that does not come
  /// about.
  Conditions review(Series& series, const std::function<Series()>& again);

 private:
  /// `most_repeats` is given the slowdown of the last take.
  Conditions repeat(const std::function<void()>& again,
                    const std::function<int(double)>& most_repeats);
  void remember(const CanaryReading& reading);

  std::function<CanaryReading()> read_;
  std::deque<double> recent_;  ///< Slowdowns. A long reading is there several times.
};

}  // namespace strop
