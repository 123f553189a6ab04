#include "search/strategy/point.h"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace strop {
namespace {

using Policy = std::function<int64_t(const Choice&)>;

/// Answers by a policy, and notes the decisions.
class RecordingChooser : public Chooser {
 public:
  explicit RecordingChooser(Policy policy) : policy_(std::move(policy)) {}

  int64_t choose(const Choice& choice) override {
    return path_.emplace_back(Decision{choice, policy_(choice)}).answer;
  }

  DecisionPath path() && { return std::move(path_); }

 private:
  Policy policy_;
  DecisionPath path_;
};

DecisionPath walk(const Space& space, Policy policy) {
  RecordingChooser chooser(std::move(policy));
  space(chooser);
  return std::move(chooser).path();
}

int64_t nearest_option(const Choice& choice, int64_t wish) {
  return *std::ranges::min_element(choice.options, {},
                                   [&](int64_t option) { return std::abs(option - wish); });
}

int64_t granted(const Choice& choice, const Answers& wishes) {
  const auto wish = wishes.find(choice.name);
  return nearest_option(choice, wish == wishes.end() ? choice.preferred : wish->second);
}

bool chance(double probability, RandomEngine& random) {
  return std::bernoulli_distribution(probability)(random);
}

size_t places_apart(size_t a, size_t b) { return a > b ? a - b : b - a; }

/// Another of the decision's options, each the less likely the further it is from the answer.
int64_t other_option(const Decision& decision, RandomEngine& random) {
  std::vector<double> weights;
  for (size_t i = 0; i < decision.choice.options.size(); ++i) {
    const auto distance = static_cast<double>(places_apart(i, decision.position()));
    weights.push_back(distance == 0 ? 0 : 1 / distance);
  }
  return decision.choice
      .options[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random)];
}

}  // namespace

size_t Decision::position() const {
  return static_cast<size_t>(std::ranges::find(choice.options, answer) - choice.options.begin());
}

Answers answers_of(const DecisionPath& path) {
  Answers answers;
  for (const auto& [choice, answer] : path) answers[choice.name] = answer;
  return answers;
}

Answers departures(const DecisionPath& path) {
  Answers answers;
  for (const auto& [choice, answer] : path) {
    if (answer != choice.preferred) answers[choice.name] = answer;
  }
  return answers;
}

int64_t ReplayChooser::choose(const Choice& choice) { return granted(choice, wishes_); }

DecisionPath replay(const Space& space, const Answers& wishes) {
  return walk(space, [&](const Choice& choice) { return granted(choice, wishes); });
}

DecisionPath replay_in_order(const Space& space, const DecisionPath& path) {
  auto next = path.begin();
  return walk(space, [&](const Choice& choice) {
    return nearest_option(choice, next == path.end() ? choice.preferred : next++->answer);
  });
}

DecisionPath sample_point(const Space& space, double bias, RandomEngine& random) {
  return walk(space, [&](const Choice& choice) {
    if (chance(bias, random)) return nearest_option(choice, choice.preferred);
    return choice.options[random() % choice.options.size()];
  });
}

DecisionPath mutate(const Space& space, const DecisionPath& parent, int count,
                    RandomEngine& random) {
  std::vector<const Decision*> open;
  for (const Decision& decision : parent) {
    if (decision.choice.options.size() > 1) open.push_back(&decision);
  }
  std::ranges::shuffle(open, random);
  open.resize(std::min(open.size(), static_cast<size_t>(count)));

  Answers wishes = chance(0.5, random) ? answers_of(parent) : departures(parent);
  for (const Decision* decision : open) {
    wishes[decision->choice.name] = other_option(*decision, random);
  }
  return replay(space, wishes);
}

DecisionPath cross(const Space& space, const Answers& first, const Answers& second,
                   RandomEngine& random) {
  Answers wishes = first;
  for (const auto& [name, answer] : second) {
    if (!first.contains(name) || chance(0.5, random)) wishes[name] = answer;
  }
  return replay(space, wishes);
}

std::vector<Answers> neighbours(const Space& space, const DecisionPath& centre, size_t reach) {
  const std::set<Answers> bases{answers_of(centre), departures(centre)};
  std::set<Answers> points;
  for (const Decision& decision : centre) {
    for (size_t i = 0; i < decision.choice.options.size(); ++i) {
      const size_t distance = places_apart(i, decision.position());
      if (distance == 0 || distance > reach) continue;
      for (Answers wishes : bases) {
        wishes[decision.choice.name] = decision.choice.options[i];
        points.insert(answers_of(replay(space, wishes)));
      }
    }
  }
  return {points.begin(), points.end()};
}

/// Counts like an odometer whose wheels each start at the preferred option.
std::optional<Answers> Enumeration::next() {
  if (!prefix_) return std::nullopt;
  DecisionPath path = replay(space_, *prefix_);
  Answers point = answers_of(path);

  prefix_.reset();
  for (; !path.empty() && !prefix_; path.pop_back()) {
    Decision& last = path.back();
    last.answer = last.choice.options[(last.position() + 1) % last.choice.options.size()];
    const bool full_turn = last.answer == nearest_option(last.choice, last.choice.preferred);
    if (!full_turn) prefix_ = answers_of(path);
  }
  return point;
}

}  // namespace strop
