#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <vector>

namespace strop {

std::filesystem::path core_folder(const std::filesystem::path& sysfs, int core);

/// The lowest hardware thread of the physical core that this one is part of.
int physical_core(const std::filesystem::path& sysfs, int core);

/// Throws Error if the thread may use none of them.
void bind_thread(pid_t thread, const std::vector<int>& cores);

/// Returns once every other thread of this process sleeps. Throws Error if one never does.
void wait_for_idle_threads();

/// Gives each library the same cores, and gives them to it alone.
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
