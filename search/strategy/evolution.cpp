#include "search/strategy/evolution.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "search/strategy/surrogate.h"
#include "search/strategy/unseen.h"

namespace strop {
namespace {

enum class Origin : uint8_t { Neighbour, Mutant, Cross, Fresh };

/// How often each Origin has its turn, once the opening is over.
constexpr std::array<double, 4> kOriginWeights{25, 55, 5, 15};

constexpr size_t kEliteSize = 8;
constexpr size_t kBroodSize = 32;
constexpr size_t kMostExamples = 160;
constexpr size_t kNearReach = 2;
constexpr size_t kFullReach = std::numeric_limits<size_t>::max();
constexpr double kFreshBias = 0.5;

/// How many deviations a guess is given the benefit of.
constexpr double kOptimism = 2;

/// Proposals in a row that must gain under kRealGain before the search has converged.
constexpr int64_t kPatience = 400;
constexpr double kRealGain = 0.01;

constexpr double kFailed = std::numeric_limits<double>::infinity();

struct Member {
  Answers point;
  double cost = kFailed;
};

/// A slowdown on the scale that the surrogate learns. It flattens out, so that a few dreadful
/// points do not drown the small differences among the good ones.
double loss_of(double slowdown) { return std::log1p(4 * std::log(std::min(slowdown, 4.0))); }

class Evolution : public Strategy {
 public:
  Evolution(Space space, uint64_t seed)
      : space_(std::move(space)), default_(replay(space_, {})), unseen_(space_), random_(seed) {}

  std::optional<Answers> propose() override {
    if (Answers point = answers_of(default_); unseen_.take(point)) return point;
    rank();
    const std::vector<Answers> brood = next_brood();
    if (brood.empty() && stale()) return std::nullopt;

    ++proposals_since_gain_;
    if (brood.empty()) return unseen_.take_next();
    Answers point = most_promising(brood);
    unseen_.take(point);
    return point;
  }

  void observe(const Answers& answers, std::optional<double> cost) override {
    unseen_.take(answers);
    const auto [entry, added] = positions_.try_emplace(answers, members_.size());
    if (added) members_.push_back({answers});
    members_[entry->second].cost = cost.value_or(kFailed);

    if (cost && *cost < (1 - kRealGain) * cost_at_last_gain_) {
      cost_at_last_gain_ = *cost;
      proposals_since_gain_ = 0;
    }
  }

  bool exhausted() const override { return unseen_.exhausted(); }

 private:
  bool stale() const { return proposals_since_gain_ >= kPatience; }

  /// Equal costs mean the same code under other answers, and only the first of those is ranked.
  void rank() {
    ranking_.clear();
    for (const Member& member : members_) {
      if (member.cost != kFailed) ranking_.push_back(&member);
    }
    std::ranges::sort(ranking_, {},
                      [](const Member* member) { return std::pair(member->cost, member); });
    const auto twins = std::ranges::unique(ranking_, {}, &Member::cost);
    ranking_.erase(twins.begin(), twins.end());
  }

  /// Unseen points to choose from. Empty if breeding finds none.
  std::vector<Answers> next_brood() {
    if (ranking_.empty()) return breed(Origin::Fresh);
    if (stale()) return unseen_neighbours(kFullReach);

    for (const Origin origin : {next_origin(), Origin::Mutant, Origin::Fresh}) {
      if (std::vector<Answers> brood = breed(origin); !brood.empty()) return brood;
    }
    return {};
  }

  /// The opening changes one answer at a time, which shows what each choice is worth.
  Origin next_origin() {
    if (members_.size() <= default_.size()) return Origin::Neighbour;
    std::discrete_distribution<int> turns(kOriginWeights.begin(), kOriginWeights.end());
    return static_cast<Origin>(turns(random_));
  }

  std::vector<Answers> breed(Origin origin) {
    if (origin == Origin::Neighbour) {
      std::vector<Answers> near = unseen_neighbours(kNearReach);
      return near.empty() ? unseen_neighbours(kFullReach) : near;
    }
    std::vector<Answers> brood;
    for (size_t i = 0; i < kBroodSize; ++i) {
      Answers child = answers_of(offspring(origin));
      if (unseen_.contains(child)) brood.push_back(std::move(child));
    }
    return brood;
  }

  DecisionPath offspring(Origin origin) {
    if (origin == Origin::Fresh) return sample_point(space_, kFreshBias, random_);
    const Answers& parent = pick_elite();
    if (origin == Origin::Cross) return cross(space_, parent, pick_elite(), random_);
    const int changes = std::uniform_int_distribution(1, 3)(random_);
    return mutate(space_, replay(space_, parent), changes, random_);
  }

  /// The better of two drawn from the elite.
  const Answers& pick_elite() {
    std::uniform_int_distribution<size_t> rank(0, std::min(kEliteSize, ranking_.size()) - 1);
    const size_t first = rank(random_);
    return ranking_[std::min(first, rank(random_))]->point;
  }

  std::vector<Answers> unseen_neighbours(size_t reach) {
    const Answers& best = ranking_.front()->point;
    if (best != centre_) {
      centre_ = best;
      neighbours_.clear();
    }
    const auto [entry, added] = neighbours_.try_emplace(reach);
    if (added) entry->second = neighbours(space_, replay(space_, best), reach);
    std::erase_if(entry->second, [&](const Answers& point) { return !unseen_.contains(point); });
    return entry->second;
  }

  Answers most_promising(std::vector<Answers> brood) {
    std::ranges::shuffle(brood, random_);
    if (ranking_.empty()) return brood.front();

    const Surrogate surrogate(examples());
    std::vector<double> hopes;
    for (const Answers& point : brood) {
      const Surrogate::Guess guess = surrogate.guess(point);
      hopes.push_back(guess.loss - (kOptimism * guess.deviation));
    }
    return brood[std::ranges::min_element(hopes) - hopes.begin()];
  }

  /// The best members, which say where to go, and the latest, which say where not to.
  std::vector<Example> examples() const {
    const auto leaders = std::span(ranking_).first(std::min(ranking_.size(), kMostExamples / 2));
    std::set<const Member*> chosen(leaders.begin(), leaders.end());
    for (auto member = members_.rbegin();
         member != members_.rend() && chosen.size() < kMostExamples; ++member) {
      chosen.insert(&*member);
    }
    std::vector<Example> result;
    result.reserve(chosen.size());
    for (const Member* member : chosen) {
      result.push_back({&member->point, loss_of(member->cost / ranking_.front()->cost)});
    }
    return result;
  }

  Space space_;
  DecisionPath default_;
  UnseenPoints unseen_;
  RandomEngine random_;

  std::vector<Member> members_;          ///< In the order of their first observation.
  std::map<Answers, size_t> positions_;  ///< In `members_`.
  std::vector<const Member*> ranking_;   ///< Best first. Valid during a proposal.

  Answers centre_;
  std::map<size_t, std::vector<Answers>> neighbours_;  ///< Of `centre_`, by reach.

  double cost_at_last_gain_ = kFailed;
  int64_t proposals_since_gain_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_evolution(Space space, uint64_t seed) {
  return std::make_unique<Evolution>(std::move(space), seed);
}

}  // namespace strop
