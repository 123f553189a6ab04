#include "measure/compile_pool.h"

#include <algorithm>
#include <utility>

#include "core/schedule/text.h"
#include "measure/memory_cap.h"

namespace strop {

CompilePool::CompilePool(WorkerCommand command, WorkerTask task, int size, double limit,
                         Pulse pulse)
    : command_(std::move(command)),
      size_(size),
      limit_(limit),
      memory_cap_(compiler_cap(host_allowance(), size)),
      pulse_(std::move(pulse)) {
  task.inputs.clear();
  set_up_ = Packet::of(Verb::SetUpCompiler, task);
}

void CompilePool::submit(const Steps& steps, DigestTest wanted) {
  jobs_.push_back({.schedule = to_string(steps), .wanted = std::move(wanted)});
  advance();
}

void CompilePool::advance() {
  for (Job& job : jobs_) {
    if (job.compiler && job.phase != Phase::Lowered) collect(job);
  }
  // Going in order makes it the first of two twins that is compiled, whichever was lowered sooner.
  bool earlier_decided = true;
  int busy = 0;
  for (Job& job : jobs_) {
    if (job.phase == Phase::Lowered && earlier_decided) compile_if_wanted(job);
    earlier_decided = earlier_decided && job.phase >= Phase::Compiling;
    busy += job.compiler ? 1 : 0;
  }
  for (Job& job : jobs_) {
    if (job.phase == Phase::Queued && busy++ < size_) start(job);
  }
}

void CompilePool::settle() {
  while (std::ranges::any_of(jobs_, [](const Job& job) { return job.phase != Phase::Done; })) {
    wait();
  }
}

Build CompilePool::take() {
  while (jobs_.at(0).phase != Phase::Done) wait();
  Build build = std::move(jobs_.front().build);
  jobs_.pop_front();
  return build;
}

void CompilePool::start(Job& job) {
  if (idle_.empty()) {
    start_compiler(job);
  } else {
    job.compiler = std::move(idle_.back());
    idle_.pop_back();
    lower(job);
  }
}

void CompilePool::start_compiler(Job& job) const {
  job.compiler = std::make_unique<WorkerProcess>(command_);
  job.compiler->cap_memory(memory_cap_);
  job.compiler->post(set_up_);
  job.phase = Phase::Starting;
}

void CompilePool::lower(Job& job) const {
  job.compiler->post(Packet::of(Verb::Lower, job.schedule), limit_, TrialStatus::CompileTimeout);
  job.phase = Phase::Lowering;
}

void CompilePool::compile_if_wanted(Job& job) {
  if (const DigestTest wanted = std::exchange(job.wanted, {});
      wanted && !wanted(job.build.digest)) {
    finish(job);
    return;
  }
  job.compiler->post(Packet::of(Verb::Compile), limit_, TrialStatus::CompileTimeout);
  job.phase = Phase::Compiling;
}

void CompilePool::collect(Job& job) {
  try {
    if (std::optional<Packet> reply = job.compiler->collect(0)) accept(job, *reply);
  } catch (const WorkerKilled& failure) {
    if (std::exchange(job.is_second_try, true)) {
      fail(job, failure);
    } else {
      start_compiler(job);
    }
  } catch (const CandidateFailure& failure) {
    fail(job, failure);
  }
}

void CompilePool::fail(Job& job, const CandidateFailure& failure) {
  if (job.phase == Phase::Starting) fail_to_set_up(failure);
  job.build.failure = failure;
  job.build.seconds += job.compiler->seconds_since_post();
  finish(job);
}

void CompilePool::accept(Job& job, Packet& reply) {
  if (job.phase == Phase::Starting) {
    lower(job);
    return;
  }
  job.build.seconds += reply.take<double>();
  if (job.phase == Phase::Lowering) {
    job.build.digest = reply.take_text();
    job.phase = Phase::Lowered;
  } else {
    job.build.code = {.object = reply.take_text(), .spill_bytes = reply.take<int64_t>()};
    finish(job);
  }
}

void CompilePool::finish(Job& job) {
  if (job.compiler->is_sound()) idle_.push_back(std::move(job.compiler));
  job.compiler.reset();
  job.phase = Phase::Done;
}

void CompilePool::wait() {
  std::vector<const WorkerProcess*> working;
  for (const Job& job : jobs_) {
    if (job.compiler && job.phase != Phase::Lowered) working.push_back(job.compiler.get());
  }
  WorkerProcess::await_any(working, kPulseSeconds);
  advance();
  pulse_();
}

}  // namespace strop
