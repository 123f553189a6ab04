#include "measure/worker.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "core/compile/kernel.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "core/support/text.h"
#include "measure/checker.h"
#include "measure/pinned_pool.h"
#include "measure/protocol.h"
#include "measure/status.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

template <typename... Fields>
Packet success(const Fields&... fields) {
  return Packet::of(TrialStatus::Ok, fields...);
}

[[noreturn]] void fail_with_status(int status) {
  throw CandidateFailure(
      status == STROP_OUT_OF_MEMORY ? TrialStatus::OutOfMemory : TrialStatus::Wrong,
      fmt::format("the kernel failed: {}", strop_error_string(status)));
}

/// Serves requests about one task. It does one thing at a time, so no compile disturbs a timing.
class Server {
 public:
  Server(const WorkerBackend& backend, WorkerTask task)
      : backend_(backend),
        program_(specialize(task.program, task.sizes)),
        target_(task.target),
        checker_(task.program, task.sizes, std::move(task.inputs), task.seed) {}

  Packet serve(Verb verb, Packet& request) {
    switch (verb) {
      case Verb::Prepare: return prepare(request);
      case Verb::Fingerprint: return fingerprint(request);
      case Verb::Compile: return success(backend_.compile(program_, take_steps(request), target_));
      case Verb::Load: return load(request);
      case Verb::Check: return check(request);
      case Verb::Time: return time(request);
      case Verb::SetUp: break;
    }
    throw InternalError("a worker got a request that it does not know");
  }

 private:
  static Steps take_steps(Packet& request) {
    return parse_steps({"schedule", request.take_text()});
  }

  KernelCall& take_kernel(Packet& request) {
    return kernels_.at(static_cast<size_t>(request.take<Slot>()));
  }

  Packet prepare(Packet& request) {
    checker_.prepare(request.take<Rigor>());
    return success();
  }

  Packet fingerprint(Packet& request) const {
    return success(digest(to_string(lower(program_, take_steps(request), target_))));
  }

  Packet load(Packet& request) {
    KernelCall& kernel = take_kernel(request);
    kernel = backend_.load(request.take_text());
    return success();
  }

  Packet check(Packet& request) {
    const KernelCall& kernel = take_kernel(request);
    const auto rigor = request.take<Rigor>();
    const auto slow_seconds = request.take<double>();

    int status = STROP_OK;
    const KernelCall watched = [&](auto pointers, auto sizes) {
      return status = kernel(pointers, sizes);
    };
    const Verdict verdict = checker_.check(watched, rigor, slow_seconds);
    if (status != STROP_OK && status != STROP_OUT_OF_RANGE) fail_with_status(status);
    if (!verdict.ok) throw CandidateFailure(TrialStatus::Wrong, verdict.message);
    return success(verdict);
  }

  Packet time(Packet& request) {
    const KernelCall& kernel = take_kernel(request);
    const auto batch = request.take<Batch>();

    Arguments& arguments = checker_.timing_arguments();
    pool_.wake();
    time_calls(kernel, arguments, batch.untimed_calls);
    const double seconds = time_calls(kernel, arguments, batch.timed_calls);
    // Ratios need a positive time, even from a clock too coarse to have ticked.
    return success(std::max(seconds, 1e-9) / static_cast<double>(batch.timed_calls));
  }

  double time_calls(const KernelCall& kernel, Arguments& arguments, int64_t calls) const {
    if (checker_.is_repeatable()) return repeat(kernel, arguments, calls);
    double seconds = 0;
    for (int64_t call = 0; call < calls; ++call) {
      arguments.restore();
      seconds += repeat(kernel, arguments, 1);
    }
    return seconds;
  }

  /// Returns the seconds that all the calls took.
  static double repeat(const KernelCall& kernel, const Arguments& arguments, int64_t calls) {
    const Stopwatch stopwatch;
    for (int64_t call = 0; call < calls; ++call) {
      const int status = kernel(arguments.pointers(), arguments.sizes());
      if (status != STROP_OK) fail_with_status(status);
    }
    return stopwatch.seconds();
  }

  const WorkerBackend& backend_;
  Program program_;
  Target target_;
  Checker checker_;
  PinnedPool pool_{target_.threads};
  std::array<KernelCall, 2> kernels_;
};

Packet reply_to(Packet& request, std::optional<Server>& server, const WorkerBackend& backend) {
  const auto verb = request.take<Verb>();
  try {
    if (verb != Verb::SetUp) return server.value().serve(verb, request);
    server.emplace(backend, request.take_task());
    return success();
  } catch (const CandidateFailure& failure) {
    return Packet::of(failure.status, failure.what());
  } catch (const InputError& error) {
    return Packet::of(TrialStatus::Refused, error.what());
  } catch (const std::bad_alloc&) {
    return Packet::of(TrialStatus::OutOfMemory, "the worker ran out of memory");
  } catch (const std::exception& error) {
    const bool building = verb == Verb::Fingerprint || verb == Verb::Compile || verb == Verb::Load;
    return Packet::of(building ? TrialStatus::CompileError : TrialStatus::Crash, error.what());
  }
}

void become_worker() {
  struct stat socket{};
  if (fstat(kWorkerSocket, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
    throw InputError("a worker is started by `strop tune`, and cannot be run by hand");
  }
  // A kernel that never returns would not notice that the tuner has gone.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Crashes are routine here, and are recorded as trials.
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
}

}  // namespace

WorkerBackend cpu_backend() {
  return {.compile = compile_object, .load = [](const std::string& object) -> KernelCall {
            return [kernel = std::make_shared<Kernel>(object)](auto pointers, auto sizes) {
              return (*kernel)(pointers, sizes);
            };
          }};
}

int run_worker(const WorkerBackend& backend) {
  become_worker();
  std::optional<Server> server;
  while (std::optional<Packet> request = Packet::receive(kWorkerSocket)) {
    if (!reply_to(*request, server, backend).send(kWorkerSocket)) break;
  }
  return 0;
}

}  // namespace strop
