#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "measure/checker.h"
#include "measure/limits.h"
#include "measure/protocol.h"
#include "measure/pulse.h"
#include "measure/worker_process.h"

namespace strop {

/// A worker that runs kernels, and seems never to die. It starts on first use, and after a crash or
/// a missed deadline the next request goes to a new process that holds the same kernels. A request
/// whose worker is killed from outside is made once more.
///
/// A request throws CandidateFailure if it fails, takes over `limit` seconds or takes too much
/// memory, and Cancelled. If no worker can be set up it throws what `fail_to_set_up` does.
class WorkerClient {
 public:
  WorkerClient(WorkerCommand command, WorkerTask task, Pulse pulse = [] {});

  /// As `measure_limits`, in a process of its own.
  Limits measure_limits();

  /// Starts it, unless it is running. It is then ready for a quick check.
  void start();

  /// Has the references for a check computed, however long that takes.
  void prepare(Rigor rigor);

  void load(Slot slot, std::string object, double limit);

  /// It is refused if the library is not installed. A new process does not load it again.
  LibraryChoice load_library(Slot slot, Vendor vendor, double limit);

  /// Returns only a verdict that is ok.
  Verdict check(Slot slot, Rigor rigor, double slow_seconds, double limit);

  /// The seconds of one call.
  double time(Slot slot, Batch batch, double limit);

  /// The seconds that a call would take at the machine's limit, as it is just now.
  double time_roofline(Bound bound, double limit);

  /// See `Bench::slowdown`.
  double slowdown(double limit);

  /// What the last start took, and so what it costs to kill the worker.
  double start_seconds() const { return start_seconds_; }

 private:
  void set_up(const std::function<void()>& steps);
  void launch();
  void restore();
  Packet ask_unhurried(const Packet& request);
  Packet ask(const Packet& request, double limit, TrialStatus if_late);
  Packet await_reply();

  WorkerCommand command_;
  WorkerTask task_;
  Pulse pulse_;
  int64_t memory_ceiling_;
  int64_t memory_headroom_;
  std::optional<WorkerProcess> process_;
  bool has_library_ = false;
  std::array<std::optional<std::string>, 2> objects_;  ///< By Slot.
  double start_seconds_ = 0;
};

}  // namespace strop
