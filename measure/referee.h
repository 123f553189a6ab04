#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/canary.h"
#include "measure/candidate_code.h"
#include "measure/deadlines.h"
#include "measure/pairing.h"
#include "measure/status.h"
#include "measure/stopwatch.h"
#include "measure/worker_client.h"

namespace strop {

/// What became of one candidate.
struct Measurement {
  TrialStatus status = TrialStatus::Ok;
  std::string reason;           ///< For a failure, which has no times but that of its loading.
  double load_seconds = 0;      ///< In which an OpenCL driver compiles it.
  double worst_error = 0;       ///< As a share of the tolerance.
  std::vector<double> samples;  ///< The seconds of one call, in each round of its last series.
  std::optional<double> ratio;  ///< Its time over the incumbent's, if there was one.
  bool won = false;             ///< It is now the incumbent.
  int repeats = 0;              ///< How often it was timed again, as the machine was disturbed.
  bool noisy = false;           ///< The machine was busy or throttled in the timing that counts.
};

/// A vendor's library beside the incumbent. In the series, the library is the candidate.
struct LibraryMatch {
  LibraryChoice library;
  Series series;
};

/// Holds the fastest kernel of one workload so far, and tries others against it in a worker.
/// The methods throw Cancelled, and what WorkerClient throws when no worker can be set up.
class Referee {
 public:
  Referee(WorkerCommand command, WorkerTask task, Deadlines deadlines = {}, Pulse pulse = [] {});
  Referee(const Referee&) = delete;
  Referee& operator=(const Referee&) = delete;

  /// Of a CPU, on the cores that the kernels get.
  Limits measure_limits() { return worker_.measure_limits(); }

  /// Does now what the next candidate would wait for: starts a worker, which makes the references.
  void get_ready() { worker_.start(); }

  /// Checks and times a candidate. To take the incumbent's place it must be faster in a screen and
  /// again in a rematch, both undisturbed, and pass the thorough check.
  Measurement judge(const CandidateCode& code);

  /// Makes the winner of an earlier run the incumbent. Throws CandidateFailure.
  void reinstate(const CandidateCode& code);

  /// The next candidate that works will have no rival.
  void dismiss_incumbent() { incumbent_.reset(); }

  bool has_incumbent() const { return incumbent_.has_value(); }

  // The rest need an incumbent, time it for up to about `seconds`, and throw CandidateFailure.

  /// Gives a runner-up another chance. If it is faster, and passes the thorough check, it becomes
  /// the incumbent.
  Series play_off(const CandidateCode& code, double seconds);

  /// A series with no early end, so that the ratio is as good as the time allows. The incumbent
  /// stays.
  Series compare(const CandidateCode& code, double seconds);

  /// On a CPU. The roofline is the series' candidate, so the ratio is the share of peak.
  Series meet_roofline(Bound bound, double seconds);

  /// Checks and times a library that `choose_vendors` gave. Empty if it is not installed.
  /// Its threads stay in the worker, so this comes after all other timings.
  std::optional<LibraryMatch> meet_library(Vendor vendor, double seconds);

 private:
  /// A kernel that is loaded and has passed the quick check.
  struct Entrant {
    Slot slot = Slot::First;
    double seconds = 0;        ///< Of one call, when it last ran.
    double check_seconds = 0;  ///< Of the whole quick check.
    int64_t spill_bytes = 0;
  };

  /// Whether a kernel gets all that its work could need, or is dropped once it cannot win.
  enum class Patience : uint8_t { Full, ForAContender };

  Slot free_slot() const;
  Entrant admit(const CandidateCode& code, Measurement& measurement, Patience patience);
  Entrant admit_again(const CandidateCode& code);
  Entrant check_quickly(Measurement& measurement, Patience patience);
  void refuse_spills(const CandidateCode& code) const;
  double quick_check_limit() const;
  bool beats_incumbent(Entrant& candidate, Measurement& measurement);
  Series challenge(Entrant& candidate);
  Series duel(Entrant& candidate, std::vector<PairedRound> opening = {});
  Series compare_watched(const Sampler& rival, const Sampler& incumbent, double round_seconds,
                         double seconds);
  void check_thoroughly(const Entrant& entrant, Measurement& measurement);
  std::vector<double> time_alone(Entrant& entrant);
  double round_seconds(const Entrant& rival) const;
  void warm_up(Entrant& entrant);
  double sample(Entrant& entrant, Batch batch);
  Sampler sampler(Entrant& entrant);
  Sampler rested_sampler(Entrant& entrant);
  CanaryReading read_canary();

  Deadlines deadlines_;
  double unrivalled_limit_;  ///< For a check that no incumbent sets the pace of.
  bool on_gpu_;
  bool check_shows_speed_;  ///< Its calls are timed as samples are: warm, and by the host's clock.
  Pairing pairing_;
  Canary canary_;
  Stopwatch since_canary_;
  WorkerClient worker_;
  std::optional<Entrant> incumbent_;
};

}  // namespace strop
