#include "tools/bench/comparison.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/runtime/runtime.h"
#include "core/support/error.h"
#include "measure/pairing.h"
#include "tools/bench/rounds.h"

namespace strop::bench {
namespace {

constexpr int kMinRounds = 9;
constexpr int kMinRoundsToChoose = 5;

std::vector<float> answer_of(const Route& route, std::span<float> output) {
  std::ranges::fill(output, std::numeric_limits<float>::quiet_NaN());
  route.call();
  return {output.begin(), output.end()};
}

std::vector<Times> time_routes(const std::vector<Route>& routes, const Cores& cores, double seconds,
                               int min_rounds) {
  std::vector<Call> calls(routes.size());
  std::ranges::transform(routes, calls.begin(), &Route::call);
  return time_in_rounds(calls, cores, seconds, min_rounds);
}

/// Chosen in rounds of its own, so that the luck that made it win is not in its reported time.
Route fastest_route(const std::vector<Route>& routes, const Cores& cores, double seconds) {
  if (routes.size() == 1) return routes.front();
  const std::vector<Times> times = time_routes(routes, cores, seconds, kMinRoundsToChoose);
  const auto fastest = std::ranges::min_element(
      times, {}, [&](const Times& each) { return paired_ratio(each, times.front()); });
  return routes[fastest - times.begin()];
}

/// About two microseconds an iteration, in registers.
int busy_task(void* /*closure*/, int64_t begin, int64_t end) {
  uint64_t value = 3;
  for (int64_t step = 0; step < 2000 * (end - begin); ++step) value = (value * value) + 1;
  benchmark::DoNotOptimize(value);
  return STROP_OK;
}

}  // namespace

void check_answers(const std::vector<Contender>& contenders, std::span<float> output) {
  const std::vector<float> expected = answer_of(contenders.front().routes.front(), output);
  const auto magnitude = [](float value) { return std::abs(value); };
  const float tolerance = 1e-4F * std::abs(std::ranges::max(expected, {}, magnitude));
  const auto is_close = [&](float a, float b) { return std::abs(a - b) <= tolerance; };
  for (const Contender& contender : contenders) {
    for (const Route& route : contender.routes) {
      const std::vector<float> answer = answer_of(route, output);
      const auto [ours, theirs] = std::ranges::mismatch(expected, answer, is_close);
      if (ours == expected.end()) continue;
      throw Error("element {} is {} from {}, and {} from {} {}", ours - expected.begin(), *ours,
                  contenders.front().name, *theirs, contender.name, route.name);
    }
  }
}

Comparison compare(const std::vector<Contender>& contenders, const Cores& cores, double seconds) {
  std::vector<Route> finalists;
  for (const Contender& contender : contenders) {
    finalists.push_back(fastest_route(contender.routes, cores, seconds / 6));
  }
  const std::vector<Times> times = time_routes(finalists, cores, seconds, kMinRounds);
  Comparison result{.seconds = median(times.front())};
  for (size_t i = 0; i < finalists.size(); ++i) {
    result.standings.push_back(
        {contenders[i].name, finalists[i].name, paired_ratio(times[i], times.front())});
  }
  return result;
}

double fork_and_join_seconds(const Cores& cores, double seconds) {
  strop_set_threads(cores.count());
  const auto loop_of = [](int64_t count) {
    return [count] { strop_runtime()->parallel_for(busy_task, nullptr, count); };
  };
  const std::vector<Times> times =
      time_in_rounds({loop_of(cores.count()), loop_of(1)}, cores, seconds, kMinRounds);
  return (paired_ratio(times[0], times[1]) - 1) * median(times[1]);
}

}  // namespace strop::bench
