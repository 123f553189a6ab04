#pragma once

namespace strop {

/// While it lives, kernels run on `threads` threads that each keep to one core. The thread that
/// makes it is the first of them.
class PinnedPool {
 public:
  explicit PinnedPool(int threads);
  PinnedPool(const PinnedPool&) = delete;
  PinnedPool& operator=(const PinnedPool&) = delete;
  ~PinnedPool();

  /// Returns once every thread is spinning, so that a timing does not pay for waking them.
  void wake() const;

 private:
  int threads_;
  int former_threads_;
};

}  // namespace strop
