// Gives each library the same cores, and gives them to it alone.
#pragma once

#include <functional>
#include <vector>

namespace strop {

/// Returns once every other thread of this process sleeps. Throws Error if one never does.
void wait_for_idle_threads();

class Cores {
 public:
  /// Confines the process to that many cores. Throws InputError if there are not enough.
  explicit Cores(int threads);

  int count() const { return static_cast<int>(cores_.size()); }

  /// Runs `call` and binds each thread that took part to a core, the caller to the first.
  void pin_threads_of(const std::function<void()>& call) const;

  /// Libraries size their pools by the caller's affinity, so it is wide while they are set up.
  void unpin_caller() const;

 private:
  std::vector<int> cores_;
};

}  // namespace strop
