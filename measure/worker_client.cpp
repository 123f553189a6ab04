#include "measure/worker_client.h"

#include <limits>
#include <utility>

#include "core/schedule/text.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

constexpr double kPollSeconds = 0.05;

/// After any other failure, the candidate may have damaged the references or the incumbent.
bool leaves_worker_sound(TrialStatus status) {
  return status == TrialStatus::Refused || status == TrialStatus::CompileError;
}

}  // namespace

WorkerClient::WorkerClient(WorkerCommand command, WorkerTask task, CancelTest cancelled)
    : command_(std::move(command)), task_(std::move(task)), cancelled_(std::move(cancelled)) {}

void WorkerClient::prepare(Rigor rigor) {
  if (!process_) start();
  set_up(Packet::of(Verb::Prepare, rigor));
}

std::string WorkerClient::fingerprint(const Steps& steps, double limit) {
  const Packet request = Packet::of(Verb::Fingerprint, to_string(steps));
  return ask(request, limit, TrialStatus::CompileTimeout).take_text();
}

CandidateCode WorkerClient::compile(const Steps& steps, double limit) {
  const Packet request = Packet::of(Verb::Compile, to_string(steps));
  Packet reply = ask(request, limit, TrialStatus::CompileTimeout);
  return {.object = reply.take_text(), .spill_bytes = reply.take<int64_t>()};
}

void WorkerClient::load(Slot slot, std::string object, double limit) {
  ask(Packet::of(Verb::Load, slot, object), limit, TrialStatus::CompileTimeout);
  objects_.at(static_cast<size_t>(slot)) = std::move(object);
}

Verdict WorkerClient::check(Slot slot, Rigor rigor, double slow_seconds, double limit) {
  const Packet request = Packet::of(Verb::Check, slot, rigor, slow_seconds);
  return ask(request, limit, TrialStatus::Timeout).take_verdict();
}

double WorkerClient::time(Slot slot, Batch batch, double limit) {
  return ask(Packet::of(Verb::Time, slot, batch), limit, TrialStatus::Timeout).take<double>();
}

void WorkerClient::start() {
  const Stopwatch stopwatch;
  process_.emplace(command_);
  set_up(Packet::of(Verb::SetUp, task_));
  set_up(Packet::of(Verb::Prepare, Rigor::Quick));
  for (const Slot slot : {Slot::First, Slot::Second}) {
    const std::optional<std::string>& object = objects_.at(static_cast<size_t>(slot));
    if (object) set_up(Packet::of(Verb::Load, slot, *object));
  }
  start_seconds_ = stopwatch.seconds();
}

/// Makes a request whose failure no candidate can be blamed for.
void WorkerClient::set_up(const Packet& request) {
  try {
    exchange(request, std::numeric_limits<double>::infinity(), TrialStatus::Timeout);
  } catch (const CandidateFailure& failure) {
    process_.reset();
    if (failure.status == TrialStatus::Refused) throw InputError(failure.what());
    throw Error("cannot set up a worker: {}", failure.what());
  }
}

Packet WorkerClient::ask(const Packet& request, double limit, TrialStatus if_late) {
  if (!process_) start();
  return exchange(request, limit, if_late);
}

Packet WorkerClient::exchange(const Packet& request, double limit, TrialStatus if_late) {
  Packet reply;
  try {
    process_->send(request);
    reply = await_reply(limit, if_late);
  } catch (...) {
    process_.reset();
    throw;
  }
  const auto status = reply.take<TrialStatus>();
  if (status == TrialStatus::Ok) return reply;
  if (!leaves_worker_sound(status)) process_.reset();
  throw CandidateFailure(status, reply.take_text());
}

Packet WorkerClient::await_reply(double limit, TrialStatus if_late) {
  const Stopwatch stopwatch;
  while (true) {
    // Read before the wait, so that a tuner that was suspended first looks for the reply.
    const bool late = stopwatch.seconds() > limit;
    const bool answered = process_->wait(late ? 0 : kPollSeconds);
    if (cancelled_ && cancelled_()) throw Cancelled();
    if (answered) break;
    if (late) throw CandidateFailure(if_late, fmt::format("not done after {:.1f} s", limit));
  }
  std::optional<Packet> reply = process_->receive();
  if (!reply) throw process_->cause_of_death();
  return std::move(*reply);
}

}  // namespace strop
