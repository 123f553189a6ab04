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
constexpr int kMinRoundsToChoose = 3;

std::vector<float> answer_of(const Route& route, const Buffers& buffers) {
  std::ranges::fill(buffers.output(), std::numeric_limits<float>::quiet_NaN());
  route.call();
  return {buffers.output().begin(), buffers.output().end()};
}

void check_agreement(const std::vector<float>& ours, const std::vector<float>& theirs,
                     const std::string& peer) {
  const auto magnitude = [](float value) { return std::abs(value); };
  const float tolerance = 1e-4F * std::abs(std::ranges::max(theirs, {}, magnitude));
  const auto [our, their] = std::ranges::mismatch(
      ours, theirs, [&](float a, float b) { return std::abs(a - b) <= tolerance; });
  if (our != ours.end()) {
    throw Error("element {} is {} from Strop and {} from {}", our - ours.begin(), *our, *their,
                peer);
  }
}

std::vector<Times> time_routes(const std::vector<Route>& routes, const Cores& cores, double seconds,
                               int min_rounds) {
  std::vector<std::function<void()>> calls(routes.size());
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

Comparison compare(const Case& item, const Contender& strop,
                   const std::vector<std::unique_ptr<Contender>>& peers, const Cores& cores,
                   double seconds) {
  const Buffers buffers(item);
  std::vector<Route> finalists{strop.routes(item, buffers).front()};
  std::vector<std::string> names{strop.name()};
  const std::vector<float> answer = answer_of(finalists.front(), buffers);
  for (const auto& peer : peers) {
    const std::vector<Route> routes = peer->routes(item, buffers);
    if (routes.empty()) continue;
    for (const Route& route : routes) {
      check_agreement(answer, answer_of(route, buffers), peer->name() + "'s " + route.name);
    }
    finalists.push_back(fastest_route(routes, cores, seconds / 6));
    names.push_back(peer->name());
  }

  const std::vector<Times> times = time_routes(finalists, cores, seconds, kMinRounds);
  Comparison result{.seconds = median(times.front()), .note = finalists.front().name};
  for (size_t i = 1; i < finalists.size(); ++i) {
    result.peers[names[i]] = {finalists[i].name, paired_ratio(times[i], times.front())};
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
