#include "search/strategy/shortlist.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace strop {
namespace {

/// Of each origin. Neighbours are never dropped, as the search ends only once they are all tried.
constexpr int kMostKept = 48;

}  // namespace

Shortlist::Entry* Shortlist::find(const Answers& point) {
  const auto found = entries_.find(point);
  return found == entries_.end() ? nullptr : &found->second;
}

void Shortlist::forget_neighbourhood() {
  for (auto& [point, entry] : entries_) {
    if (entry.origin == Origin::Neighbour) entry.origin = Origin::Bred;
  }
}

std::optional<Answers> Shortlist::favourite(const CostModel& model, std::optional<Origin> origin,
                                            double optimism) {
  std::vector<CostModel::Subject> subjects;
  subjects.reserve(entries_.size());
  for (const auto& [point, entry] : entries_) subjects.push_back({&point, &entry.features});
  const std::vector<CostModel::Guess> guesses = model.guess(subjects);

  std::vector<size_t> order(subjects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::pair(guesses[i].log_cost - (optimism * guesses[i].deviation), i);
  });

  std::optional<Answers> best;
  std::map<Origin, int> kept;
  for (const size_t i : order) {
    const auto entry = entries_.find(*subjects[i].point);
    const Origin own = entry->second.origin;
    if (!best && own == origin.value_or(own)) best = entry->first;
    if (own != Origin::Neighbour && ++kept[own] > kMostKept) entries_.erase(entry);
  }
  return best;
}

}  // namespace strop
