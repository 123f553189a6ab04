// Compares two kernels on a machine whose speed drifts. They are timed back to back in short
// rounds, and only the ratio within a round counts. Nothing here reads a clock.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace strop {

/// Times a kernel once more, and returns the seconds of one call.
using Sampler = std::function<double()>;

/// The seconds of one call of each kernel, taken moments apart.
struct PairedRound {
  double candidate = 0;
  double incumbent = 0;

  double ratio() const { return candidate / incumbent; }
};

/// The result of a series of rounds.
struct Series {
  std::vector<PairedRound> rounds;
  double ratio = 1;     ///< The median of the candidate's time over the incumbent's.
  bool faster = false;  ///< False for a tie.

  /// The ratio that that share of the rounds lie below.
  double quantile(double share) const;
};

double median(std::vector<double> values);

/// Plays candidates against an incumbent, and learns from each series how noisy a round is.
/// A series ends as soon as its outcome is clear, so most candidates take very few rounds.
class Pairing {
 public:
  explicit Pairing(uint64_t seed) : coin_(seed) {}

  /// Takes the noise from repeated samples of one kernel, before there are any rounds.
  void calibrate(const std::vector<double>& samples);

  /// A short and lenient series, which goes on from the given rounds. `round_seconds` is about
  /// what one round takes: the longer that is, the fewer are played.
  Series screen(const Sampler& candidate, const Sampler& incumbent, double round_seconds,
                std::vector<PairedRound> rounds = {});

  /// A longer and strict series. It starts afresh, so the luck that got a candidate through the
  /// screen does not count twice.
  Series rematch(const Sampler& candidate, const Sampler& incumbent, double round_seconds);

  /// A series of up to `seconds` between near equals, which the likelier to be faster wins.
  Series play_off(const Sampler& candidate, const Sampler& incumbent, double round_seconds,
                  double seconds);

  /// A series of fixed length, about `seconds`, for when the ratio matters and not who wins.
  Series compare(const Sampler& candidate, const Sampler& incumbent, double round_seconds,
                 double seconds = 0.3);

  /// The standard deviation of the logarithm of one round's ratio.
  double noise() const { return noise_; }

 private:
  struct Rules;

  Series play(const Rules& rules, const Sampler& candidate, const Sampler& incumbent,
              std::vector<PairedRound> rounds);
  PairedRound play_round(const Sampler& candidate, const Sampler& incumbent);

  double noise_ = 0.02;
  uint64_t coin_;
  int64_t rounds_played_ = 0;
  bool candidate_first_ = false;
};

}  // namespace strop
