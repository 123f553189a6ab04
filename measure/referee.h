#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/schedule/step.h"
#include "measure/deadlines.h"
#include "measure/pairing.h"
#include "measure/status.h"
#include "measure/worker_client.h"

namespace strop {

/// What became of one candidate.
struct Measurement {
  TrialStatus status = TrialStatus::Ok;
  std::string reason;  ///< For a failure, which has no times but that of its compile.
  double compile_seconds = 0;
  double worst_error = 0;       ///< As a share of the tolerance.
  std::vector<double> samples;  ///< The seconds of one call, in each round of its last series.
  std::optional<double> ratio;  ///< Its time over the incumbent's, if there was one.
  bool won = false;             ///< It is now the incumbent.
};

/// Holds the fastest schedule of one workload so far, and tries candidates against it in a worker.
/// The methods throw Cancelled, and what WorkerClient throws when no worker can be set up.
class Referee {
 public:
  Referee(WorkerCommand command, WorkerTask task, Deadlines deadlines = {},
          CancelTest cancelled = {});

  /// A digest that schedules share when they lower to the same code. Throws CandidateFailure.
  std::string fingerprint(const Steps& steps);

  /// Compiles, checks and times a candidate. To take the incumbent's place it must be faster in a
  /// screen and again in a rematch, and pass the thorough check.
  Measurement judge(const Steps& steps);

  /// Makes the winner of an earlier run the incumbent. Throws CandidateFailure.
  void reinstate(const Steps& steps);

  /// The schedule's time over the incumbent's, which stays. Throws CandidateFailure.
  double compare(const Steps& steps);

  bool has_incumbent() const { return incumbent_.has_value(); }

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

  Entrant admit(const Steps& steps, Measurement& measurement, Patience patience);
  void refuse_spills(const CandidateCode& code) const;
  bool challenge(Entrant& candidate, Measurement& measurement);
  void check_thoroughly(const Entrant& entrant, Measurement& measurement);
  std::vector<double> time_alone(Entrant& entrant);
  void warm_up(Entrant& entrant);
  double sample(Entrant& entrant);
  double quick_check_limit() const;

  Deadlines deadlines_;
  double unrivalled_limit_;  ///< For a check that no incumbent sets the pace of.
  bool on_gpu_;
  Pairing pairing_;
  WorkerClient worker_;
  std::optional<Entrant> incumbent_;
};

}  // namespace strop
