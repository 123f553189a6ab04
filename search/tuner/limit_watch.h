#pragma once

#include <cstdint>
#include <functional>

#include "measure/pairing.h"

namespace strop {

/// Tells when the best runs at the machine's arithmetic peak, so that no search could beat it.
/// That is the one hard limit: a kernel may move data better than the probes do.
class LimitWatch {
 public:
  /// Times the best beside the peak for about that many seconds, as `Referee::meet_roofline`.
  using Meter = std::function<Series(double seconds)>;

  /// For a run that has had that many trials, and the looks that were due in them.
  explicit LimitWatch(int64_t trials = 0);

  /// Takes the number of trials so far, the best's time, and the least that the limits on record
  /// allow. It measures only now and then, and only if there is a chance.
  bool is_reached(int64_t trials, double best_seconds, double least_seconds, const Meter& measure);

 private:
  int64_t trials_at_last_look_;
};

}  // namespace strop
