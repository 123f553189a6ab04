#include "search/campaign/allocator.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "search/tuner/closing.h"

namespace strop {
namespace {

// The first visits together. They should show a broken workload within a minute.
constexpr double kFirstVisitsShare = 0.2;
constexpr double kFirstVisitsSeconds = 45;
constexpr double kLongestFirstVisit = 3;

/// With time for fewer set-ups than this in each workload, none is visited twice.
constexpr double kSetUpsForRevisits = 8;

// A slice hides its set-up, and grows with the time spent, as a long search changes slowly.
constexpr double kSetUpsInASlice = 10;
constexpr double kSliceOfSpent = 0.25;
constexpr double kShortestSlice = 5;
constexpr double kLongestSlice = 120;

/// The last slice takes what is over, if that leaves it this long and as long as its set-up.
constexpr double kShortestLastSlice = 0.5;

/// Lanes share caches and memory, so closings are held alone if that takes no more of the budget.
constexpr double kShareToCloseAlone = 0.2;

/// How many workloads are looked at to fill a round, so that thousands are placed in linear time.
constexpr size_t kLookAhead = 256;

double closing_seconds(const Prospect& prospect) {
  return strop::closing_seconds(prospect.spent_seconds(), prospect.best_seconds());
}

/// Ties keep the campaign's order.
void sort_by(std::vector<size_t>& workloads, const auto& key) {
  std::ranges::sort(workloads, {},
                    [&](size_t workload) { return std::pair(key(workload), workload); });
}

bool has_lane(const std::vector<Lane>& lanes, size_t workload) {
  return std::ranges::find(lanes, workload, &Lane::workload) != lanes.end();
}

}  // namespace

Allocator::Allocator(std::vector<Prospect> prospects, std::vector<Demand> demands,
                     Allowance machine, int jobs, double budget_seconds)
    : prospects_(std::move(prospects)),
      demands_(std::move(demands)),
      machine_(std::move(machine)),
      jobs_(jobs),
      budget_seconds_(budget_seconds),
      shares_(expected_shares(prospects_)),
      open_(prospects_.size()) {
  std::iota(open_.begin(), open_.end(), 0);
  rounds_for_all_ = static_cast<double>(place_all(open_, jobs_).size());
}

std::optional<Round> Allocator::next(double seconds_left) {
  if (open_.empty()) return std::nullopt;
  Round round = choose(seconds_left);
  at_work_ = round.lanes;
  return round;
}

void Allocator::retire(size_t workload) {
  std::erase(open_, workload);
  std::erase_if(at_work_, [&](const Lane& lane) { return lane.workload == workload; });
}

Round Allocator::choose(double seconds_left) {
  if (Lanes lanes = ready_to_close(); !lanes.empty()) {
    return {Task::Close, std::move(lanes), seconds_left};
  }

  Workloads unvisited = open_;
  std::erase_if(unvisited, [&](size_t workload) { return prospects_[workload].visited(); });
  if (!unvisited.empty() && set_ups_are_too_dear()) single_visits_ = true;
  if (single_visits_) return only_visit(seconds_left);
  if (!unvisited.empty()) return first_visit(unvisited);

  const std::vector<Lanes> closings = closing_rounds();
  double seconds_to_close = 0;
  for (const Lanes& lanes : closings) seconds_to_close += set_up_cost(lanes) + closing_cost(lanes);
  if (std::optional<Round> round = slice(seconds_left - seconds_to_close)) return *std::move(round);
  return closing(closings.front(), seconds_left, seconds_to_close);
}

/// To close while the workers are there saves a set-up.
Allocator::Lanes Allocator::ready_to_close() const {
  const bool ended_alone = at_work_.size() == 1 && prospects_[at_work_.front().workload].ended();
  return single_visits_ || ended_alone ? at_work_ : Lanes();
}

/// A quick set-up counts as a second, since a visit also has a cold start and a closing to pay for.
bool Allocator::set_ups_are_too_dear() const {
  double total = 0;
  for (const Prospect& prospect : prospects_) total += std::max(prospect.set_up_seconds(), 1.0);
  const double mean = total / static_cast<double>(prospects_.size());
  return budget_seconds_ < kSetUpsForRevisits * mean * rounds_for_all_;
}

/// The largest shares come last, where they make up for what the others left or overran.
Round Allocator::only_visit(double seconds_left) const {
  Workloads waiting = open_;
  sort_by(waiting, [&](size_t workload) { return shares_[workload]; });
  const std::vector<Lanes> rounds = place_all(waiting, jobs_);
  const auto share_of = [&](const Lanes& lanes) { return shares_[lanes.back().workload]; };
  double total = 0;
  for (const Lanes& lanes : rounds) total += share_of(lanes);

  const double seconds = seconds_left * share_of(rounds.front()) / total;
  const double best = prospects_[rounds.front().back().workload].best_seconds();
  return {Task::Search, rounds.front(),
          seconds - std::min(strop::closing_seconds(seconds, best), seconds / 3)};
}

Round Allocator::first_visit(const Workloads& unvisited) const {
  const double for_all = std::min(kFirstVisitsShare * budget_seconds_, kFirstVisitsSeconds);
  return {Task::Search, place(unvisited, jobs_),
          std::min(for_all / rounds_for_all_, kLongestFirstVisit)};
}

/// Empty if no search could use the time.
std::optional<Round> Allocator::slice(double spare_seconds) const {
  Workloads searching = open_;
  std::erase_if(searching, [&](size_t workload) { return prospects_[workload].ended(); });
  if (searching.empty()) return std::nullopt;

  const Workloads ranking = by_urgency(std::move(searching));
  Lanes lanes = place(ranking, jobs_);
  if (spare_seconds < std::max(2 * set_up_cost(lanes), kShortestLastSlice)) return std::nullopt;

  double seconds = std::clamp(kSliceOfSpent * prospects_[ranking.front()].spent_seconds(),
                              kShortestSlice, kLongestSlice);
  for (const Lane& lane : lanes) {
    seconds = std::max(seconds, kSetUpsInASlice * prospects_[lane.workload].set_up_seconds());
  }
  return Round{Task::Search, std::move(lanes), std::min(seconds, spare_seconds)};
}

/// If the time is short, every closing gives up the same part.
Round Allocator::closing(const Lanes& lanes, double seconds_left, double seconds_to_close) const {
  const double set_up = set_up_cost(lanes);
  const double seconds = seconds_left * (set_up + closing_cost(lanes)) / seconds_to_close;
  return {Task::Close, lanes, std::max(seconds - set_up, 0.0)};
}

/// Those that are starving come first.
Allocator::Workloads Allocator::by_urgency(Workloads workloads) const {
  double total = 0;
  for (const size_t workload : workloads) total += prospects_[workload].spent_seconds();
  const double floor = kFloorOfEvenShare * total / static_cast<double>(workloads.size());
  sort_by(workloads, [&](size_t workload) {
    const Prospect& prospect = prospects_[workload];
    return std::pair(prospect.spent_seconds() >= floor, -prospect.promise());
  });
  return workloads;
}

/// Those at work come first, which saves their set-up. The most promising of the rest come last, so
/// that the time which quick closings leave is theirs to search.
std::vector<Allocator::Lanes> Allocator::closing_rounds() const {
  double one_by_one = 0;
  for (const Prospect& prospect : prospects_) {
    one_by_one += prospect.set_up_seconds() + closing_seconds(prospect);
  }
  Workloads waiting = open_;
  sort_by(waiting, [&](size_t workload) {
    const Prospect& prospect = prospects_[workload];
    return std::pair(!has_lane(at_work_, workload), prospect.ended() ? 0 : prospect.promise());
  });
  return place_all(waiting, one_by_one <= kShareToCloseAlone * budget_seconds_ ? 1 : jobs_);
}

/// If the same workloads are chosen again, in whatever order, they stay where they are.
Allocator::Lanes Allocator::place(const Workloads& wanted, int jobs) const {
  const Lanes lanes = assign_lanes(wanted, demands_, machine_, jobs);
  const bool same = lanes.size() > 1 && std::ranges::is_permutation(
                                            lanes, at_work_, {}, &Lane::workload, &Lane::workload);
  return same ? at_work_ : lanes;
}

std::vector<Allocator::Lanes> Allocator::place_all(const Workloads& wanted, int jobs) const {
  std::vector<Lanes> rounds;
  Workloads waiting;
  for (auto next = wanted.begin(); next != wanted.end() || !waiting.empty();) {
    while (next != wanted.end() && waiting.size() < kLookAhead) waiting.push_back(*next++);
    rounds.push_back(place(waiting, jobs));
    std::erase_if(waiting, [&](size_t workload) { return has_lane(rounds.back(), workload); });
  }
  return rounds;
}

double Allocator::set_up_cost(const Lanes& lanes) const {
  double seconds = 0;
  for (const Lane& lane : lanes) {
    if (std::ranges::find(at_work_, lane) != at_work_.end()) continue;
    seconds = std::max(seconds, prospects_[lane.workload].set_up_seconds());
  }
  return seconds;
}

double Allocator::closing_cost(const Lanes& lanes) const {
  double seconds = 0;
  for (const Lane& lane : lanes) {
    seconds = std::max(seconds, closing_seconds(prospects_[lane.workload]));
  }
  return seconds;
}

}  // namespace strop
