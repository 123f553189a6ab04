#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "search/strategy/cost_model.h"
#include "search/strategy/strategy.h"

namespace strop {

/// The points that have been observed, with their costs.
class Population {
 public:
  explicit Population(Describer describe) : describe_(std::move(describe)) {}

  /// No cost means a failure. Features that are not given are found if they are ever needed.
  void record(const Answers& point, std::optional<double> cost, std::optional<Features> features);

  int64_t size() const { return std::ssize(members_); }

  /// At most `count` points that worked, best first. Equal costs mean the same code under other
  /// answers, and only the first of those is among them.
  std::vector<const Answers*> leaders(size_t count) const;

  /// A bounded number to learn from: the best, which say where to go, and the latest, which say
  /// where not to. Failures and dreadful points count as merely bad, so as not to drown the rest.
  std::vector<CostModel::Observation> examples();

 private:
  struct Member {
    Answers point;
    std::optional<double> cost;
    std::optional<Features> features;
    bool described = false;  ///< If it still has no features, it does not lower.
  };

  Describer describe_;
  std::deque<Member> members_;           ///< In the order of their first observation.
  std::map<Answers, size_t> positions_;  ///< In `members_`.
  std::map<double, size_t> ranking_;     ///< Positions, by cost.
};

}  // namespace strop
