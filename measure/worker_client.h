#pragma once

#include <array>
#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "core/schedule/step.h"
#include "measure/checker.h"
#include "measure/protocol.h"
#include "measure/worker_process.h"

namespace strop {

/// Says whether to give up the work in hand. It is asked at least every 50 ms.
using CancelTest = std::function<bool()>;

/// Thrown when a CancelTest says yes. It is no fault of the candidate's, and so no Error.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// A worker that seems never to die. It starts on first use, and after a crash or a missed deadline
/// the next request goes to a new process that holds the same kernels.
///
/// A request throws CandidateFailure if it fails or takes over `limit` seconds, and Cancelled.
/// If no worker can be set up it throws InputError where the task is to blame, and else Error.
class WorkerClient {
 public:
  WorkerClient(WorkerCommand command, WorkerTask task, CancelTest cancelled);

  /// Has the references for a check computed, however long that takes.
  void prepare(Rigor rigor);

  std::string fingerprint(const Steps& steps, double limit);
  CandidateCode compile(const Steps& steps, double limit);
  void load(Slot slot, std::string object, double limit);

  /// Returns only a verdict that is ok.
  Verdict check(Slot slot, Rigor rigor, double slow_seconds, double limit);

  /// The seconds of one call.
  double time(Slot slot, Batch batch, double limit);

  /// What the last start took, and so what it costs to kill the worker.
  double start_seconds() const { return start_seconds_; }

 private:
  void start();
  void set_up(const Packet& request);
  Packet ask(const Packet& request, double limit, TrialStatus if_late);
  Packet exchange(const Packet& request, double limit, TrialStatus if_late);
  Packet await_reply(double limit, TrialStatus if_late);

  WorkerCommand command_;
  WorkerTask task_;
  CancelTest cancelled_;
  std::optional<WorkerProcess> process_;
  std::array<std::optional<std::string>, 2> objects_;  ///< By Slot.
  double start_seconds_ = 0;
};

}  // namespace strop
