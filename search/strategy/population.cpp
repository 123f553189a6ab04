#include "search/strategy/population.h"

#include <algorithm>
#include <set>

namespace strop {
namespace {

constexpr size_t kMostExamples = 160;
constexpr double kWorstSlowdown = 4;

}  // namespace

void Population::record(const Answers& point, std::optional<double> cost,
                        std::optional<Features> features) {
  const auto [entry, added] = positions_.try_emplace(point, members_.size());
  const size_t position = entry->second;
  if (added) members_.push_back({.point = point});
  Member& member = members_[position];
  if (features) {
    member.features = std::move(features);
    member.described = true;
  }

  const auto ranked = member.cost ? ranking_.find(*member.cost) : ranking_.end();
  if (ranked != ranking_.end() && ranked->second == position) ranking_.erase(ranked);
  member.cost = cost;
  if (cost) ranking_.try_emplace(*cost, position);
}

std::vector<const Answers*> Population::leaders(size_t count) const {
  std::vector<const Answers*> points;
  for (auto next = ranking_.begin(); next != ranking_.end() && points.size() < count; ++next) {
    points.push_back(&members_[next->second].point);
  }
  return points;
}

std::vector<CostModel::Observation> Population::examples() {
  if (ranking_.empty()) return {};
  std::set<size_t> chosen;
  for (const auto& [cost, position] : ranking_) {
    if (chosen.size() == kMostExamples / 2) break;
    chosen.insert(position);
  }
  for (size_t position = members_.size(); position > 0 && chosen.size() < kMostExamples;) {
    chosen.insert(--position);
  }

  const double worst = kWorstSlowdown * ranking_.begin()->first;
  std::vector<CostModel::Observation> observations;
  for (const size_t position : chosen) {
    Member& member = members_[position];
    if (!std::exchange(member.described, true)) member.features = describe_(member.point);
    if (!member.features) continue;
    observations.push_back(
        {{&member.point, &*member.features}, std::min(member.cost.value_or(worst), worst)});
  }
  return observations;
}

}  // namespace strop
