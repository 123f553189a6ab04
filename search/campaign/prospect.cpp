#include "search/campaign/prospect.h"

#include <algorithm>
#include <cmath>

namespace strop {
namespace {

/// The roofline is rough, so even a kernel that seems to have reached it has this much to gain.
constexpr double kLeastRoom = 0.05;

/// The part of its room that a search is trusted to gain, though it has gained nothing of late.
constexpr double kHope = 0.1;

/// So that a workload which has had next to no time does not promise the infinite.
constexpr double kLeastSpentSeconds = 0.1;

}  // namespace

/// Gains come ever more slowly, so "recent" is in proportion to the time spent.
void Prospect::add(const Slice& slice) {
  const double earlier_seconds = spent_seconds_;
  spent_seconds_ += slice.seconds;
  recent_gain_ *= earlier_seconds / std::max(spent_seconds_, kLeastSpentSeconds);
  if (slice.best_seconds) {
    if (best_seconds_ > slice.best_seconds)
      recent_gain_ += 1 - (*slice.best_seconds / *best_seconds_);
    best_seconds_ = slice.best_seconds;
  }
  if (slice.share_of_peak) room_ = std::max(1 - *slice.share_of_peak, kLeastRoom);
  set_up_seconds_ = slice.set_up_seconds.value_or(set_up_seconds_);
  visited_ = true;
  ended_ = slice.ended;
}

double Prospect::promise() const {
  const double gain = std::min(recent_gain_ + (kHope * room_), room_);
  return weighted_seconds() * gain / std::max(spent_seconds_, kLeastSpentSeconds);
}

/// If what is left to gain falls as 1/t, the best split goes by the square root of the stakes.
std::vector<double> expected_shares(const std::vector<Prospect>& prospects) {
  double total = 0;
  for (const Prospect& prospect : prospects) total += std::sqrt(prospect.weighted_seconds());

  std::vector<double> shares;
  shares.reserve(prospects.size());
  for (const Prospect& prospect : prospects) {
    shares.push_back(std::lerp(std::sqrt(prospect.weighted_seconds()) / total,
                               1 / static_cast<double>(prospects.size()), kFloorOfEvenShare));
  }
  return shares;
}

}  // namespace strop
