#include "measure/worker.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "core/compile/kernel.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "core/support/text.h"
#include "measure/bench.h"
#include "measure/checker.h"
#include "measure/protocol.h"
#include "measure/status.h"

namespace strop {
namespace {

template <typename... Fields>
Packet success(const Fields&... fields) {
  return Packet::of(TrialStatus::Ok, fields...);
}

/// Serves requests about one task. It does one thing at a time, so no compile disturbs a timing.
class Server {
 public:
  Server(const WorkerBackend& backend, WorkerTask task)
      : backend_(backend),
        program_(specialize(task.program, task.sizes)),
        target_(task.target),
        checker_(task.program, task.sizes, std::move(task.inputs), task.seed),
        bench_(target_.gpu ? make_gpu_bench(checker_, *target_.gpu, task.cache)
                           : make_cpu_bench(checker_, target_.threads, backend.load)) {}

  Packet serve(Verb verb, Packet& request) {
    switch (verb) {
      case Verb::Prepare: return prepare(request);
      case Verb::Fingerprint: return fingerprint(request);
      case Verb::Compile: return compile(request);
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

  Packet prepare(Packet& request) {
    checker_.prepare(request.take<Rigor>());
    return success();
  }

  Packet fingerprint(Packet& request) const {
    return success(digest(to_string(lower(program_, take_steps(request), target_))));
  }

  Packet compile(Packet& request) const {
    const CandidateCode code = backend_.compile(program_, take_steps(request), target_);
    return success(code.object, code.spill_bytes);
  }

  Packet load(Packet& request) {
    const auto slot = request.take<Slot>();
    bench_->load(slot, request.take_text());
    return success();
  }

  Packet check(Packet& request) {
    const auto slot = request.take<Slot>();
    const auto rigor = request.take<Rigor>();
    const Verdict verdict = bench_->check(slot, rigor, request.take<double>());
    if (!verdict.ok) throw CandidateFailure(TrialStatus::Wrong, verdict.message);
    return success(verdict);
  }

  Packet time(Packet& request) {
    const auto slot = request.take<Slot>();
    const auto batch = request.take<Batch>();
    // Ratios need a positive time, even from a clock too coarse to have ticked.
    const double least = 1e-9 / static_cast<double>(batch.timed_calls);
    return success(std::max(bench_->time(slot, batch), least));
  }

  const WorkerBackend& backend_;
  Program program_;
  Target target_;
  Checker checker_;
  std::unique_ptr<Bench> bench_;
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

WorkerBackend real_backend() {
  return {.compile = compile_candidate, .load = [](const std::string& object) -> KernelCall {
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
