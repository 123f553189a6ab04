#pragma once

#include <array>
#include <optional>
#include <string>

#include "measure/checker.h"
#include "measure/limits.h"
#include "measure/protocol.h"
#include "measure/pulse.h"
#include "measure/worker_process.h"

namespace strop {

/// A worker that runs kernels, and seems never to die. It starts on first use, and after a crash or
/// a missed deadline the next request goes to a new process that holds the same kernels.
///
/// A request throws CandidateFailure if it fails or takes over `limit` seconds, and Cancelled.
/// If no worker can be set up it throws what `fail_to_set_up` does.
class WorkerClient {
 public:
  WorkerClient(WorkerCommand command, WorkerTask task, Pulse pulse = [] {});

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

  /// What the last start took, and so what it costs to kill the worker.
  double start_seconds() const { return start_seconds_; }

 private:
  void set_up(const Packet& request);
  Packet ask(const Packet& request, double limit, TrialStatus if_late);
  Packet await_reply();

  WorkerCommand command_;
  WorkerTask task_;
  Pulse pulse_;
  std::optional<WorkerProcess> process_;
  std::array<std::optional<std::string>, 2> objects_;  ///< By Slot.
  double start_seconds_ = 0;
};

}  // namespace strop
