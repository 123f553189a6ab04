#pragma once

#include <optional>
#include <set>
#include <utility>

#include "search/strategy/point.h"

namespace strop {

/// The points of a space that have been neither proposed nor observed.
class UnseenPoints {
 public:
  explicit UnseenPoints(Space space) : enumeration_(std::move(space)) {}

  bool contains(const Answers& point) const { return !seen_.contains(point); }

  /// Marks the point as seen. False if it already was.
  bool take(const Answers& point) { return seen_.insert(point).second; }

  /// Takes the first that is left, in the order of an Enumeration.
  std::optional<Answers> take_next() {
    std::optional<Answers> point = enumeration_.next();
    while (point && !take(*point)) point = enumeration_.next();
    exhausted_ = !point;
    return point;
  }

  /// Whether `take_next` has found none.
  bool exhausted() const { return exhausted_; }

 private:
  std::set<Answers> seen_;
  Enumeration enumeration_;
  bool exhausted_ = false;
};

}  // namespace strop
