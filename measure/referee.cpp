#include "measure/referee.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "measure/vendor/blas.h"

namespace strop {
namespace {

/// Long enough to drown the clock's own cost, and short enough to dodge most interruptions.
constexpr double kSampleSeconds = 1e-3;

/// A call this long is warm enough after its check.
constexpr double kWarmCallSeconds = 0.01;

/// A call this long does not feel what ran before it, so the calls of the check count as samples.
constexpr double kLongCallSeconds = 0.05;

/// A candidate whose every call so far took this many times the incumbent's gets just one round.
constexpr double kRoutRatio = 1.25;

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

void note(const Conditions& conditions, Measurement& measurement) {
  measurement.repeats = conditions.repeats;
  measurement.noisy = conditions.noisy;
}

}  // namespace

Referee::Referee(WorkerCommand command, WorkerTask task, Deadlines deadlines, Pulse pulse)
    : deadlines_(deadlines),
      unrivalled_limit_(deadlines.first_run + plodding_seconds(task)),
      on_gpu_(task.target.gpu.has_value()),
      check_shows_speed_(!on_gpu_ && task.cache == CacheState::Warm),
      pairing_(task.seed),
      canary_([this] { return read_canary(); }),
      worker_(std::move(command), std::move(task), std::move(pulse)) {}

Measurement Referee::judge(const CandidateCode& code) {
  Measurement measurement;
  try {
    Entrant candidate =
        admit(code, measurement, incumbent_ ? Patience::ForAContender : Patience::Full);
    if (incumbent_ && !beats_incumbent(candidate, measurement)) return measurement;
    check_thoroughly(candidate, measurement);
    if (!incumbent_) {
      note(canary_.watch([&] { measurement.samples = time_alone(candidate); }), measurement);
    }
    incumbent_ = candidate;
    measurement.won = true;
    return measurement;
  } catch (const CandidateFailure& failure) {
    return {.status = failure.status,
            .reason = failure.what(),
            .load_seconds = measurement.load_seconds};
  }
}

void Referee::reinstate(const CandidateCode& code) {
  Entrant entrant = admit_again(code);
  time_alone(entrant);
  incumbent_ = entrant;
}

Series Referee::play_off(const CandidateCode& code, double seconds) {
  Entrant rival = admit_again(code);
  const auto play = [&] {
    return pairing_.play_off(sampler(rival), sampler(*incumbent_), round_seconds(rival), seconds);
  };
  Series series = play();
  canary_.review(series, play);
  if (series.faster) {
    Measurement unrecorded;
    check_thoroughly(rival, unrecorded);
    incumbent_ = rival;
  }
  return series;
}

Series Referee::compare(const CandidateCode& code, double seconds) {
  Entrant rival = admit_again(code);
  return compare_watched(sampler(rival), sampler(*incumbent_), round_seconds(rival), seconds);
}

Series Referee::meet_roofline(Bound bound, double seconds) {
  const Sampler roofline = [&] { return worker_.time_roofline(bound, deadlines_.compile); };
  return compare_watched(roofline, rested_sampler(*incumbent_), 2 * round_seconds(*incumbent_),
                         seconds);
}

std::optional<LibraryMatch> Referee::meet_library(Vendor vendor, double seconds) {
  LibraryMatch match;
  try {
    const double limit = deadlines_.first_run + (50 * incumbent_->seconds);
    match.library = worker_.load_library(free_slot(), vendor, limit);
  } catch (const CandidateFailure& failure) {
    if (failure.status == TrialStatus::Refused) return std::nullopt;
    throw;
  }
  Measurement unrecorded;
  Entrant library = check_quickly(unrecorded, Patience::ForAContender);
  warm_up(library);
  const double round = (2 * round_seconds(library)) + (on_gpu_ ? 0 : kBlasSpinSeconds);
  match.series =
      compare_watched(rested_sampler(library), rested_sampler(*incumbent_), round, seconds);
  return match;
}

Slot Referee::free_slot() const {
  return incumbent_ && incumbent_->slot == Slot::First ? Slot::Second : Slot::First;
}

Referee::Entrant Referee::admit(const CandidateCode& code, Measurement& measurement,
                                Patience patience) {
  if (patience == Patience::ForAContender) refuse_spills(code);
  worker_.start();  // Any restart happens here, off the stopwatches.
  const Stopwatch loading;
  worker_.load(free_slot(), code.object, deadlines_.compile);
  measurement.load_seconds = loading.seconds();

  Entrant entrant = check_quickly(measurement, patience);
  entrant.spill_bytes = code.spill_bytes;
  return entrant;
}

/// For code that has had its trial.
Referee::Entrant Referee::admit_again(const CandidateCode& code) {
  Measurement unrecorded;
  Entrant entrant = admit(code, unrecorded, Patience::Full);
  warm_up(entrant);
  return entrant;
}

/// Checks what is in the free slot.
Referee::Entrant Referee::check_quickly(Measurement& measurement, Patience patience) {
  const Slot slot = free_slot();
  const bool patient = patience == Patience::Full;
  const double slow_seconds =
      patient ? kNeverSlow : std::max(kLongCallSeconds, 1.05 * incumbent_->seconds);
  const double limit = patient ? unrivalled_limit_ : quick_check_limit();
  canary_.start();  // The calls of a check may count as samples.
  const Stopwatch checking;
  const Verdict verdict = worker_.check(slot, Rigor::Quick, slow_seconds, limit);
  measurement.worst_error = verdict.worst_error;
  return {.slot = slot,
          .seconds = check_shows_speed_ ? verdict.seconds : worker_.time(slot, {}, limit),
          .check_seconds = checking.seconds()};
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

bool Referee::beats_incumbent(Entrant& candidate, Measurement& measurement) {
  Series series = challenge(candidate);
  note(canary_.review(series, [&] { return duel(candidate); }), measurement);
  for (const PairedRound& round : series.rounds) measurement.samples.push_back(round.candidate);
  measurement.ratio = series.ratio;
  return series.faster;
}

/// Returns the last series that the candidate got to.
Series Referee::challenge(Entrant& candidate) {
  const double checked_seconds = candidate.seconds;
  warm_up(candidate);
  const double fastest = std::min(checked_seconds, candidate.seconds);

  std::vector<PairedRound> opening;
  if (fastest >= std::min(kLongCallSeconds, kRoutRatio * incumbent_->seconds)) {
    const PairedRound round{.candidate = fastest, .incumbent = sampler(*incumbent_)()};
    if (round.ratio() >= kRoutRatio) return {.rounds = {round}, .ratio = round.ratio()};
    if (fastest >= kLongCallSeconds) opening.push_back(round);
  }
  return duel(candidate, std::move(opening));
}

Series Referee::duel(Entrant& candidate, std::vector<PairedRound> opening) {
  const Sampler challenger = sampler(candidate);
  const Sampler holder = sampler(*incumbent_);
  const double round = round_seconds(candidate);
  const Series screen = pairing_.screen(challenger, holder, round, std::move(opening));
  return screen.faster ? pairing_.rematch(challenger, holder, round) : screen;
}

/// With a copy of the pairing, as the noise of a probe or a library says nothing of a kernel's.
Series Referee::compare_watched(const Sampler& rival, const Sampler& incumbent,
                                double round_seconds, double seconds) {
  Series series;
  canary_.watch(
      [&] { series = Pairing(pairing_).compare(rival, incumbent, round_seconds, seconds); });
  return series;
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
  std::ranges::generate(samples, sampler(entrant));
  pairing_.calibrate(samples);
  return samples;
}

double Referee::round_seconds(const Entrant& rival) const {
  return batch_seconds(rival.seconds) + batch_seconds(incumbent_->seconds);
}

/// The check's calls ran cold, so they overstate a short kernel's time and understate its batch.
void Referee::warm_up(Entrant& entrant) {
  if (entrant.seconds < kWarmCallSeconds) sample(entrant, batch_for(entrant.seconds));
}

double Referee::sample(Entrant& entrant, Batch batch) {
  // What comes between calls, such as emptying the caches, takes no longer than a check.
  const double limit =
      deadlines_.run + entrant.check_seconds + (10 * batch_seconds(entrant.seconds));
  entrant.seconds = worker_.time(entrant.slot, batch, limit);
  return entrant.seconds;
}

Sampler Referee::sampler(Entrant& entrant) {
  return [&] { return sample(entrant, batch_for(entrant.seconds)); };
}

/// For turns beside something that leaves other data in the caches, or the threads asleep.
Sampler Referee::rested_sampler(Entrant& entrant) {
  return [&] {
    Batch batch = batch_for(entrant.seconds);
    batch.untimed_calls = entrant.seconds < kLongCallSeconds ? 1 : 0;
    return sample(entrant, batch);
  };
}

CanaryReading Referee::read_canary() {
  return {.slowdown = worker_.slowdown(deadlines_.compile),
          .seconds = std::exchange(since_canary_, Stopwatch()).seconds()};
}

}  // namespace strop
