#pragma once

#include <cstdint>
#include <functional>

namespace strop {

/// Tells when the best runs at the machine's arithmetic peak, so that no search could beat it.
/// That is the one hard limit: a kernel may move data better than the probes do.
class LimitWatch {
 public:
  /// Times the best beside the peak for about that many seconds, and gives its share.
  using Meter = std::function<double(double seconds)>;

  /// Takes the number of trials so far, and the share by the limits on record. It measures only
  /// now and then, and only if there is a chance.
  bool is_reached(int64_t trials, double rough_share, const Meter& measure);

 private:
  int64_t trials_at_last_look_ = 0;
};

}  // namespace strop
