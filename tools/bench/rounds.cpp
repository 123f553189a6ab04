#include "tools/bench/rounds.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "measure/pairing.h"
#include "measure/stopwatch.h"

namespace strop::bench {
namespace {

constexpr double kWarmUpSeconds = 0.004;
constexpr double kTurnSeconds = 0.008;

/// Returns the time of one call. The clock is read outside the timed calls, which may be tiny.
double take_turn(const std::function<void()>& call) {
  wait_for_idle_threads();
  const Stopwatch warming;
  double warm_calls = 0;
  do {
    call();
    ++warm_calls;
  } while (warming.seconds() < kWarmUpSeconds);

  const auto calls = static_cast<int64_t>(std::ceil(kTurnSeconds * warm_calls / warming.seconds()));
  const Stopwatch timed;
  for (int64_t i = 0; i < calls; ++i) call();
  return timed.seconds() / static_cast<double>(calls);
}

}  // namespace

std::vector<Times> time_in_rounds(const std::vector<std::function<void()>>& calls,
                                  const Cores& cores, double seconds, int min_rounds) {
  for (const auto& call : calls) cores.pin_threads_of(call);
  std::vector<Times> times(calls.size());
  std::vector<size_t> order(calls.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(std::random_device{}());
  const Stopwatch total;
  for (int round = 0; round < min_rounds || total.seconds() < seconds; ++round) {
    std::ranges::shuffle(order, random);
    for (const size_t turn : order) times[turn].push_back(take_turn(calls[turn]));
  }
  cores.unpin_caller();
  return times;
}

double paired_ratio(const Times& numerator, const Times& denominator) {
  std::vector<double> ratios(numerator.size());
  std::ranges::transform(numerator, denominator, ratios.begin(), std::divides<>());
  return median(std::move(ratios));
}

}  // namespace strop::bench
