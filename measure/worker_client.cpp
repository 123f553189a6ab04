#include "measure/worker_client.h"

#include <algorithm>
#include <utility>

#include "measure/memory_cap.h"
#include "measure/stopwatch.h"

namespace strop {

WorkerClient::WorkerClient(WorkerCommand command, WorkerTask task, Pulse pulse)
    : command_(std::move(command)),
      task_(std::move(task)),
      pulse_(std::move(pulse)),
      memory_ceiling_(memory_ceiling(host_allowance())),
      memory_headroom_(candidate_headroom(task_)) {}

Limits WorkerClient::measure_limits() {
  Packet reply;
  set_up([&] {
    launch();
    reply = ask_unhurried(Packet::of(Verb::MeasureLimits, task_));
  });
  process_.reset();
  Limits limits{.operations_per_second = reply.take<double>(), .isa = task_.target.isa};
  limits.bandwidths.resize(reply.take<size_t>());
  for (Bandwidth& bandwidth : limits.bandwidths) bandwidth = reply.take<Bandwidth>();
  return limits;
}

void WorkerClient::start() {
  set_up([&] { restore(); });
}

void WorkerClient::prepare(Rigor rigor) {
  set_up([&] {
    restore();
    ask_unhurried(Packet::of(Verb::Prepare, rigor));
  });
}

void WorkerClient::load(Slot slot, std::string object, double limit) {
  ask(Packet::of(Verb::Load, slot, object), limit, TrialStatus::CompileTimeout);
  objects_.at(static_cast<size_t>(slot)) = std::move(object);
}

LibraryChoice WorkerClient::load_library(Slot slot, Vendor vendor, double limit) {
  Packet reply = ask(Packet::of(Verb::LoadLibrary, slot, vendor), limit, TrialStatus::Timeout);
  has_library_ = true;
  return {.version = reply.take_text(), .entry_point = reply.take_text()};
}

Verdict WorkerClient::check(Slot slot, Rigor rigor, double slow_seconds, double limit) {
  const Packet request = Packet::of(Verb::Check, slot, rigor, slow_seconds);
  return ask(request, limit, TrialStatus::Timeout).take_verdict();
}

double WorkerClient::time(Slot slot, Batch batch, double limit) {
  return ask(Packet::of(Verb::Time, slot, batch), limit, TrialStatus::Timeout).take<double>();
}

double WorkerClient::time_roofline(Bound bound, double limit) {
  return ask(Packet::of(Verb::TimeRoofline, bound), limit, TrialStatus::Timeout).take<double>();
}

double WorkerClient::slowdown(double limit) {
  return ask(Packet::of(Verb::RunCanary), limit, TrialStatus::Timeout).take<double>();
}

/// For steps whose failure no candidate can be blamed for.
void WorkerClient::set_up(const std::function<void()>& steps) {
  try {
    try {
      steps();
    } catch (const WorkerKilled&) {
      steps();
    }
  } catch (const CandidateFailure& failure) {
    process_.reset();
    fail_to_set_up(failure);
  }
}

void WorkerClient::launch() {
  process_.emplace(command_);
  has_library_ = false;
}

/// If there is no process, makes one that is as the last one was.
void WorkerClient::restore() {
  if (process_) return;
  const Stopwatch stopwatch;
  launch();
  ask_unhurried(Packet::of(Verb::SetUpBench, task_));
  ask_unhurried(Packet::of(Verb::Prepare, Rigor::Quick));
  for (const Slot slot : {Slot::First, Slot::Second}) {
    const std::optional<std::string>& object = objects_.at(static_cast<size_t>(slot));
    if (object) ask_unhurried(Packet::of(Verb::Load, slot, *object));
  }
  start_seconds_ = stopwatch.seconds();
}

/// It may take any time, and all that a worker may have. Candidates get their headroom above that.
Packet WorkerClient::ask_unhurried(const Packet& request) {
  process_->cap_memory(memory_ceiling_);
  process_->post(request);
  Packet reply = await_reply();
  process_->cap_memory(std::min(memory_ceiling_, process_->memory_bytes() + memory_headroom_));
  return reply;
}

Packet WorkerClient::ask(const Packet& request, double limit, TrialStatus if_late) {
  const auto attempt = [&] {
    pulse_();  // Giving up between requests spares the worker.
    start();
    process_->post(request, limit, if_late);
    return await_reply();
  };
  try {
    return attempt();
  } catch (const WorkerKilled&) {
    if (has_library_) throw;  // A new process would have a kernel in the library's slot.
    return attempt();
  }
}

Packet WorkerClient::await_reply() {
  try {
    while (true) {
      if (std::optional<Packet> reply = process_->collect(kPulseSeconds)) return *std::move(reply);
      pulse_();
    }
  } catch (...) {
    if (!process_->is_sound()) process_.reset();
    throw;
  }
}

}  // namespace strop
