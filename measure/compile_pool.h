#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/schedule/step.h"
#include "measure/candidate_code.h"
#include "measure/pulse.h"
#include "measure/worker_process.h"

namespace strop {

/// What came of one schedule. With neither code nor a failure, its code was not wanted.
struct Build {
  std::string digest;  ///< Shared by schedules that lower to the same code. Empty if it did not.
  std::optional<CandidateCode> code;
  std::optional<CandidateFailure> failure;
  double seconds = 0;
};

/// Compiles schedules side by side, in workers that start when they are needed and then stay. The
/// builds come out in the order in which the schedules went in, however long each took.
///
/// A compiler that dies, is late or takes too much memory costs its one schedule, which is tried
/// once more if the compiler was killed from outside. If none can be set up, the methods throw what
/// `fail_to_set_up` does.
class CompilePool {
 public:
  /// Says whether lowered code with that digest is to be compiled.
  using DigestTest = std::function<bool(const std::string&)>;

  /// Lowering and compiling get `limit` seconds each.
  CompilePool(WorkerCommand command, WorkerTask task, int size, double limit, Pulse pulse = [] {});

  int size() const { return size_; }

  /// `wanted` is asked once, and after those of all the earlier schedules.
  void submit(const Steps& steps, DigestTest wanted = {});

  /// Hands out what work it can, and waits for nothing.
  void advance();

  /// Returns once nothing is being compiled.
  void settle();

  /// Waits for the oldest build. There must be one.
  Build take();

  /// Forgets the builds that were not taken, and kills the compilers that are at work.
  void clear() { jobs_.clear(); }

 private:
  enum class Phase : uint8_t { Queued, Starting, Lowering, Lowered, Compiling, Done };

  struct Job {
    std::string schedule;
    DigestTest wanted;
    Phase phase = Phase::Queued;
    std::unique_ptr<WorkerProcess> compiler;  ///< From when it leaves the queue until it is done.
    Build build;
    bool is_second_try = false;
  };

  void start(Job& job);
  void start_compiler(Job& job) const;
  void lower(Job& job) const;
  void compile_if_wanted(Job& job);
  void collect(Job& job);
  void fail(Job& job, const CandidateFailure& failure);
  void accept(Job& job, Packet& reply);
  void finish(Job& job);
  void wait();

  WorkerCommand command_;
  Packet set_up_;
  int size_;
  double limit_;
  int64_t memory_cap_;
  Pulse pulse_;
  std::deque<Job> jobs_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

}  // namespace strop
