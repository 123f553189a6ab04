#include "measure/worker.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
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
#include "measure/allowance.h"
#include "measure/checker.h"
#include "measure/limits.h"
#include "measure/protocol.h"
#include "measure/status.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

template <typename... Fields>
Packet success(const Fields&... fields) {
  return Packet::of(TrialStatus::Ok, fields...);
}

Packet report_limits(const Target& target) {
  const Limits limits = measure_limits(target);
  Packet reply = success(limits.operations_per_second, limits.bandwidths.size());
  for (const Bandwidth& bandwidth : limits.bandwidths) reply.put(bandwidth);
  return reply;
}

/// Lowers a schedule, and keeps the loops until the tuner says whether it wants them compiled.
class CompileServer {
 public:
  CompileServer(const WorkerBackend& backend, const WorkerTask& task)
      : backend_(backend), program_(specialize(task.program, task.sizes)), target_(task.target) {}

  Packet lower(Packet& request) {
    const Stopwatch stopwatch;
    loops_ = strop::lower(program_, parse_steps({"schedule", request.take_text()}), target_);
    const std::string fingerprint = digest(to_string(loops_));
    return success(stopwatch.seconds(), fingerprint);
  }

  Packet compile() const {
    const Stopwatch stopwatch;
    const CandidateCode code = backend_.compile(loops_, target_);
    return success(stopwatch.seconds(), code.object, code.spill_bytes);
  }

 private:
  const WorkerBackend& backend_;
  Program program_;
  Target target_;
  Function loops_;
};

/// Checks and times the kernels of one task.
class BenchServer {
 public:
  BenchServer(const WorkerBackend& backend, WorkerTask task)
      : program_(specialize(task.program, task.sizes)),
        target_(task.target),
        checker_(task.program, task.sizes, std::move(task.inputs), task.seed, task.target),
        bench_(target_.gpu ? make_gpu_bench(checker_, *target_.gpu, task.cache)
                           : make_cpu_bench(checker_, target_.threads, task.cache, backend.load)) {}

  Packet prepare(Packet& request) {
    checker_.prepare(request.take<Rigor>());
    return success();
  }

  Packet load(Packet& request) {
    const auto slot = request.take<Slot>();
    bench_->load(slot, request.take_text());
    return success();
  }

  Packet load_library(Packet& request) {
    const auto slot = request.take<Slot>();
    const LibraryChoice choice =
        bench_->load_library(slot, request.take<Vendor>(), as_plain_matmul(program_).value());
    return success(choice.version, choice.entry_point);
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

  /// A workload has one bound, so the first request settles it.
  Packet time_roofline(Packet& request) {
    if (!roofline_) roofline_ = roofline_sampler(target_, program_, request.take<Bound>());
    return success(roofline_());
  }

  Packet run_canary() { return success(bench_->slowdown()); }

 private:
  Program program_;
  Target target_;
  Checker checker_;
  std::unique_ptr<Bench> bench_;
  std::function<double()> roofline_;
};

class Server {
 public:
  explicit Server(const WorkerBackend& backend) : backend_(backend) {}

  Packet reply_to(Packet& request) {
    const auto verb = request.take<Verb>();
    try {
      return serve(verb, request);
    } catch (const CandidateFailure& failure) {
      return Packet::of(failure.status, failure.what());
    } catch (const InputError& error) {
      return Packet::of(TrialStatus::Refused, error.what());
    } catch (const std::bad_alloc&) {
      return Packet::of(TrialStatus::OutOfMemory, "the worker ran out of memory");
    } catch (const std::exception& error) {
      const bool building = verb == Verb::Lower || verb == Verb::Compile || verb == Verb::Load;
      return Packet::of(building ? TrialStatus::CompileError : TrialStatus::Crash, error.what());
    }
  }

 private:
  Packet serve(Verb verb, Packet& request) {
    switch (verb) {
      case Verb::MeasureLimits: return report_limits(request.take_task().target);
      case Verb::SetUpCompiler: compiler_.emplace(backend_, request.take_task()); return success();
      case Verb::Lower: return compiler_.value().lower(request);
      case Verb::Compile: return compiler_.value().compile();
      case Verb::SetUpBench: bench_.emplace(backend_, request.take_task()); return success();
      case Verb::Prepare: return bench_.value().prepare(request);
      case Verb::Load: return bench_.value().load(request);
      case Verb::LoadLibrary: return bench_.value().load_library(request);
      case Verb::Check: return bench_.value().check(request);
      case Verb::Time: return bench_.value().time(request);
      case Verb::TimeRoofline: return bench_.value().time_roofline(request);
      case Verb::RunCanary: return bench_.value().run_canary();
    }
    throw InternalError("a worker got a request that it does not know");
  }

  const WorkerBackend& backend_;
  std::optional<CompileServer> compiler_;
  std::optional<BenchServer> bench_;
};

void become_worker() {
  struct stat socket{};
  if (fstat(kWorkerSocket, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
    throw InputError("a worker is started by `strop tune`, and cannot be run by hand");
  }
  // A kernel that never returns would not notice that the tuner has gone.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pollfd hang_up{.fd = kWorkerSocket};
  if (poll(&hang_up, 1, 0) > 0) _exit(0);  // It went before that, and may have left a request.
  // If memory runs out faster than the tuner can see, the system is to kill this process first.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  strop_set_threads(host_allowance().threads);
  // Crashes are routine here, and are recorded as trials.
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
}

LoadedKernel load_kernel(const std::string& object) {
  const auto kernel = std::make_shared<Kernel>(object);
  return {.call = [=](auto pointers, auto sizes) { return (*kernel)(pointers, sizes); },
          .pack = [=](auto pointers, auto sizes) { return kernel->pack(pointers, sizes); },
          .packed = [=] { return kernel->packed(); }};
}

}  // namespace

WorkerBackend real_backend() { return {.compile = compile_candidate, .load = load_kernel}; }

int run_worker(const WorkerBackend& backend) {
  become_worker();
  Server server(backend);
  while (std::optional<Packet> request = Packet::receive(kWorkerSocket)) {
    if (!server.reply_to(*request).send(kWorkerSocket)) break;
  }
  return 0;
}

}  // namespace strop
