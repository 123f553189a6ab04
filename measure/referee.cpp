#include "measure/referee.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "measure/stopwatch.h"

namespace strop {
namespace {

/// Long enough to drown the clock's own cost, and short enough to dodge most interruptions.
constexpr double kSampleSeconds = 1e-3;

/// A call this long gains nothing from a warm-up, so the calls of the check count as samples.
constexpr double kLongCallSeconds = 0.05;

constexpr double kNeverSlow = std::numeric_limits<double>::infinity();

Batch batch_for(double call_seconds) {
  // A short call would feel the caches and the predictors that the other kernel left behind.
  return {.untimed_calls = call_seconds < 2 * kSampleSeconds ? 1 : 0,
          .timed_calls =
              static_cast<int64_t>(std::ceil(kSampleSeconds / std::max(call_seconds, 1e-9)))};
}

double batch_seconds(double call_seconds) {
  const Batch batch = batch_for(call_seconds);
  return call_seconds * static_cast<double>(batch.untimed_calls + batch.timed_calls);
}

/// Enough for the calls of a check, even with scalar code that misses the caches.
double plodding_seconds(const WorkerTask& task) {
  const Work work = count_work(specialize(task.program, task.sizes));
  return (work.operations + work.bytes) / 2e7;
}

Slot other(Slot slot) { return slot == Slot::First ? Slot::Second : Slot::First; }

}  // namespace

Referee::Referee(WorkerCommand command, WorkerTask task, Deadlines deadlines, CancelTest cancelled)
    : deadlines_(deadlines),
      unrivalled_limit_(deadlines.first_run + plodding_seconds(task)),
      on_gpu_(task.target.gpu.has_value()),
      pairing_(task.seed),
      worker_(std::move(command), std::move(task), std::move(cancelled)) {}

std::string Referee::fingerprint(const Steps& steps) {
  return worker_.fingerprint(steps, deadlines_.compile);
}

Measurement Referee::judge(const Steps& steps) {
  Measurement measurement;
  try {
    Entrant candidate =
        admit(steps, measurement, incumbent_ ? Patience::ForAContender : Patience::Full);
    if (incumbent_ && !challenge(candidate, measurement)) return measurement;
    check_thoroughly(candidate, measurement);
    if (!incumbent_) measurement.samples = time_alone(candidate);
    incumbent_ = candidate;
    measurement.won = true;
    return measurement;
  } catch (const CandidateFailure& failure) {
    return {.status = failure.status,
            .reason = failure.what(),
            .compile_seconds = measurement.compile_seconds};
  }
}

void Referee::reinstate(const Steps& steps) {
  Measurement unrecorded;
  Entrant entrant = admit(steps, unrecorded, Patience::Full);
  time_alone(entrant);
  incumbent_ = entrant;
}

double Referee::compare(const Steps& steps) {
  Measurement unrecorded;
  Entrant rival = admit(steps, unrecorded, Patience::Full);
  warm_up(rival);
  return pairing_
      .compare([&] { return sample(rival); }, [&] { return sample(*incumbent_); },
               batch_seconds(rival.seconds) + batch_seconds(incumbent_->seconds))
      .ratio;
}

Referee::Entrant Referee::admit(const Steps& steps, Measurement& measurement, Patience patience) {
  const Slot slot = incumbent_ ? other(incumbent_->slot) : Slot::First;
  worker_.prepare(Rigor::Quick);  // Any restart happens here, off the stopwatches.

  const Stopwatch compiling;
  const CandidateCode code = worker_.compile(steps, deadlines_.compile);
  measurement.compile_seconds = compiling.seconds();
  if (patience == Patience::ForAContender) refuse_spills(code);
  worker_.load(slot, code.object, deadlines_.compile);
  measurement.compile_seconds = compiling.seconds();

  const double slow_seconds =
      incumbent_ ? std::max(kLongCallSeconds, 1.05 * incumbent_->seconds) : kNeverSlow;
  const Stopwatch checking;
  const double limit = patience == Patience::Full ? unrivalled_limit_ : quick_check_limit();
  const Verdict verdict = worker_.check(slot, Rigor::Quick, slow_seconds, limit);
  measurement.worst_error = verdict.worst_error;
  return {.slot = slot,
          .seconds = on_gpu_ ? worker_.time(slot, {}, limit) : verdict.seconds,
          .check_seconds = checking.seconds(),
          .spill_bytes = code.spill_bytes};
}

/// Some kernels spill under any schedule, so the incumbent sets the bar.
void Referee::refuse_spills(const CandidateCode& code) const {
  if (code.spill_bytes <= incumbent_->spill_bytes) return;
  throw CandidateFailure(TrialStatus::Refused,
                         fmt::format("a thread spills {} bytes of registers, and the best's {}",
                                     code.spill_bytes, incumbent_->spill_bytes));
}

/// A hopeless candidate is not worth killing until it has wasted as much as a restart would.
double Referee::quick_check_limit() const {
  return deadlines_.run + worker_.start_seconds() + (5 * incumbent_->check_seconds);
}

bool Referee::challenge(Entrant& candidate, Measurement& measurement) {
  const Sampler sample_candidate = [&] { return sample(candidate); };
  const Sampler sample_incumbent = [&] { return sample(*incumbent_); };

  std::vector<PairedRound> opening;
  if (candidate.seconds >= kLongCallSeconds) {
    opening.push_back({.candidate = candidate.seconds, .incumbent = sample_incumbent()});
  } else {
    warm_up(candidate);
  }
  const double round_seconds =
      batch_seconds(candidate.seconds) + batch_seconds(incumbent_->seconds);
  Series series =
      pairing_.screen(sample_candidate, sample_incumbent, round_seconds, std::move(opening));
  if (series.faster) {
    series = pairing_.rematch(sample_candidate, sample_incumbent, round_seconds);
  }

  for (const PairedRound& round : series.rounds) measurement.samples.push_back(round.candidate);
  measurement.ratio = series.ratio;
  return series.faster;
}

void Referee::check_thoroughly(const Entrant& entrant, Measurement& measurement) {
  worker_.prepare(Rigor::Thorough);
  const double limit = unrivalled_limit_ + (20 * entrant.check_seconds);
  const Verdict verdict = worker_.check(entrant.slot, Rigor::Thorough, kNeverSlow, limit);
  measurement.worst_error = std::max(measurement.worst_error, verdict.worst_error);
}

/// The first incumbent has no rival. Its samples anchor the times, and show how noisy they are.
std::vector<double> Referee::time_alone(Entrant& entrant) {
  warm_up(entrant);
  const double count = std::clamp(0.1 / batch_seconds(entrant.seconds), 3.0, 25.0);
  std::vector<double> samples(static_cast<size_t>(count));
  for (double& seconds : samples) seconds = sample(entrant);
  pairing_.calibrate(samples);
  return samples;
}

/// The check's calls ran cold, so they overstate a short kernel's time and understate its batch.
void Referee::warm_up(Entrant& entrant) {
  if (entrant.seconds < kLongCallSeconds) sample(entrant);
}

double Referee::sample(Entrant& entrant) {
  const double limit = deadlines_.run + (10 * batch_seconds(entrant.seconds));
  entrant.seconds = worker_.time(entrant.slot, batch_for(entrant.seconds), limit);
  return entrant.seconds;
}

}  // namespace strop
