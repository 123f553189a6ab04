#pragma once

#include <sys/types.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "measure/protocol.h"
#include "measure/status.h"
#include "measure/stopwatch.h"
#include "measure/worker.h"

namespace strop {

/// The worker was ended from outside: by a person, a job scheduler, or the system for want of
/// memory. So what it was doing is worth one more try.
class WorkerKilled : public CandidateFailure {
 public:
  using CandidateFailure::CandidateFailure;
};

/// A child process and the socket to it. The child has a process group of its own, so Ctrl-C
/// reaches only its parent, and it does not outlive this object or the thread that made it.
class WorkerProcess {
 public:
  /// Throws Error if the program cannot be started.
  explicit WorkerProcess(const WorkerCommand& command);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// From now on, a request fails as out of memory if `collect` finds more than that resident.
  void cap_memory(int64_t bytes) { memory_cap_ = bytes; }
  int64_t memory_bytes() const;

  /// Sends a request, which fails as `if_late` unless it is answered within `limit` seconds.
  void post(const Packet& request, double limit = std::numeric_limits<double>::infinity(),
            TrialStatus if_late = TrialStatus::Timeout);

  /// The request's result, if it comes within that long. A signal may end the wait sooner.
  /// Throws CandidateFailure if the request failed or is late, or the child has died.
  std::optional<Packet> collect(double seconds);

  /// Waits up to that long for one of them to have something to collect.
  static void await_any(const std::vector<const WorkerProcess*>& workers, double seconds);

  /// Whether it can take another request: it has answered the last, and that did it no harm.
  bool is_sound() const { return is_sound_; }

  double seconds_since_post() const { return since_post_.seconds(); }

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    void adopt(int number) { number_ = number; }
    int get() const { return number_; }

   private:
    int number_ = -1;
  };

  void enforce_memory_cap();

  /// Throws how the child died, and its last words.
  [[noreturn]] void report_death();

  /// Returns the status that `waitpid` gives.
  int kill_and_reap();
  std::string last_line_of_output() const;

  Descriptor socket_;
  Descriptor output_;  ///< A file in memory, which unlike a pipe never makes the child wait.
  pid_t pid_ = 0;
  bool is_sound_ = true;
  Stopwatch since_post_;
  double limit_ = 0;
  int64_t memory_cap_ = std::numeric_limits<int64_t>::max();
  TrialStatus if_late_ = TrialStatus::Timeout;
};

/// For the failure of a request that no candidate can be blamed for. Throws InputError where the
/// task is to blame, and else Error.
[[noreturn]] void fail_to_set_up(const CandidateFailure& failure);

}  // namespace strop
