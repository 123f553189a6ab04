#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "search/strategy/cost_model.h"

namespace strop {

enum class Origin : uint8_t {
  Neighbour,  ///< The best point with one answer changed.
  Bred,       ///< A mutant or a cross of good points.
  Fresh,
};

/// The points that wait for a trial. Finding a point's features costs far more than judging it
/// again, so those that lose one round stay for the next, when the model knows more.
class Shortlist {
 public:
  struct Entry {
    Features features;
    Origin origin = Origin::Bred;
  };

  /// Null if the point is not here.
  Entry* find(const Answers& point);

  void add(Answers point, Entry entry) { entries_.emplace(std::move(point), std::move(entry)); }
  void remove(const Answers& point) { entries_.erase(point); }

  /// For when there is a new best point.
  void forget_neighbourhood();

  /// The most promising point of that origin, or of any. It stays on the list, while the least
  /// promising leave it. Each guess is given the benefit of `optimism` deviations.
  std::optional<Answers> favourite(const CostModel& model, std::optional<Origin> origin,
                                   double optimism);

 private:
  std::map<Answers, Entry> entries_;
};

}  // namespace strop
