// The ways to pick one point of a space. Each puts its own chooser to the sketch.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "search/space/chooser.h"

namespace strop {

/// A point of a search space: the option taken at each choice, by the choice's name.
using Answers = std::map<std::string, int64_t>;

/// A search space is whatever puts a sketch's questions to a chooser.
using Space = std::function<void(Chooser&)>;

using RandomEngine = std::mt19937_64;

/// A question that the sketch asked, and the answer that it got.
struct Decision {
  Choice choice;
  int64_t answer = 0;

  /// Of the answer among the options.
  size_t position() const;
};

/// The decisions that lead to one point, in the order in which they were made.
using DecisionPath = std::vector<Decision>;

Answers answers_of(const DecisionPath& path);

/// The answers that overrule the sketch. Replaying these alone leads to the same point.
Answers departures(const DecisionPath& path);

/// Gives the option nearest to the wished one, and the preferred one where there is no wish.
/// So answers that were changed in part, or found for another shape, still lead to a point.
class ReplayChooser : public Chooser {
 public:
  explicit ReplayChooser(Answers wishes) : wishes_(std::move(wishes)) {}

  int64_t choose(const Choice& choice) override;

 private:
  Answers wishes_;
};

/// The point that a ReplayChooser leads to. With no wishes it is the default.
DecisionPath replay(const Space& space, const Answers& wishes);

/// Gives the path's answers in their order, for a space that asks the same under other names.
DecisionPath replay_in_order(const Space& space, const DecisionPath& path);

/// Takes each preferred option with probability `bias`, and otherwise any option.
DecisionPath sample_point(const Space& space, double bias, RandomEngine& random);

/// The parent with up to `count` answers changed, mostly to options close by.
DecisionPath mutate(const Space& space, const DecisionPath& parent, int count,
                    RandomEngine& random);

/// Takes each answer from one parent or the other.
DecisionPath cross(const Space& space, const Answers& first, const Answers& second,
                   RandomEngine& random);

/// The points that changing one answer leads to, by at most `reach` places among its options.
/// Where that changes what later choices prefer, there is a point that follows the new preferences
/// and one that keeps the old answers.
std::vector<Answers> neighbours(const Space& space, const DecisionPath& centre, size_t reach);

/// Visits every point of a space once, the default first.
class Enumeration {
 public:
  explicit Enumeration(Space space) : space_(std::move(space)) {}

  std::optional<Answers> next();

 private:
  Space space_;
  std::optional<Answers> prefix_ = Answers{};  ///< Leads to the next point. Empty after the last.
};

}  // namespace strop
