#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "measure/protocol.h"
#include "measure/status.h"
#include "measure/worker.h"

namespace strop {

/// A child process and the socket to it. The child has a process group of its own, so Ctrl-C
/// reaches only its parent, and it does not outlive this object or the thread that made it.
class WorkerProcess {
 public:
  /// Throws Error if the program cannot be started.
  explicit WorkerProcess(const WorkerCommand& command);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// If the child is dead, `receive` says so.
  void send(const Packet& request) const;

  /// Waits up to that long for `receive` to have an answer. A signal may end the wait sooner.
  bool wait(double seconds) const;

  /// Empty if the child has died.
  std::optional<Packet> receive() const;

  /// How the child died, and its last words. Call it once, after `receive` gave nothing.
  CandidateFailure cause_of_death();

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

  /// Returns the status that `waitpid` gives.
  int kill_and_reap();
  std::string last_line_of_output() const;

  Descriptor socket_;
  Descriptor output_;  ///< A file in memory, which unlike a pipe never makes the child wait.
  pid_t pid_ = 0;
};

}  // namespace strop
