#include "measure/worker_client.h"

#include <utility>

#include "measure/stopwatch.h"

namespace strop {

WorkerClient::WorkerClient(WorkerCommand command, WorkerTask task, Pulse pulse)
    : command_(std::move(command)), task_(std::move(task)), pulse_(std::move(pulse)) {}

void WorkerClient::start() {
  if (process_) return;
  const Stopwatch stopwatch;
  process_.emplace(command_);
  set_up(Packet::of(Verb::SetUpBench, task_));
  set_up(Packet::of(Verb::Prepare, Rigor::Quick));
  for (const Slot slot : {Slot::First, Slot::Second}) {
    const std::optional<std::string>& object = objects_.at(static_cast<size_t>(slot));
    if (object) set_up(Packet::of(Verb::Load, slot, *object));
  }
  start_seconds_ = stopwatch.seconds();
}

void WorkerClient::prepare(Rigor rigor) {
  start();
  set_up(Packet::of(Verb::Prepare, rigor));
}

void WorkerClient::load(Slot slot, std::string object, double limit) {
  ask(Packet::of(Verb::Load, slot, object), limit, TrialStatus::CompileTimeout);
  objects_.at(static_cast<size_t>(slot)) = std::move(object);
}

LibraryChoice WorkerClient::load_library(Slot slot, Vendor vendor, double limit) {
  Packet reply = ask(Packet::of(Verb::LoadLibrary, slot, vendor), limit, TrialStatus::Timeout);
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

/// Makes a request whose failure no candidate can be blamed for.
void WorkerClient::set_up(const Packet& request) {
  try {
    process_->post(request);
    await_reply();
  } catch (const CandidateFailure& failure) {
    process_.reset();
    fail_to_set_up(failure);
  }
}

Packet WorkerClient::ask(const Packet& request, double limit, TrialStatus if_late) {
  pulse_();  // Giving up between requests spares the worker.
  start();
  process_->post(request, limit, if_late);
  return await_reply();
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
