#include "search/strategy/evolution.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "search/strategy/population.h"
#include "search/strategy/shortlist.h"
#include "search/strategy/unseen.h"

namespace strop {
namespace {

// What each proposal adds to the shortlist. Finding their features is most of its cost.
constexpr int kNewNeighbours = 12;
constexpr int kNewMutants = 5;
constexpr int kNewCrosses = 1;
constexpr int kNewSamples = 2;

/// So that the model cannot shut them out, these have a share of the turns to themselves.
constexpr double kNeighbourTurns = 0.2;
constexpr double kFreshTurns = 0.15;

constexpr size_t kEliteSize = 8;
constexpr size_t kNearReach = 2;
constexpr size_t kFullReach = std::numeric_limits<size_t>::max();
constexpr double kFreshBias = 0.5;

/// Proposals in a row that must gain under kRealGain before the search has converged.
constexpr int64_t kPatience = 400;
constexpr double kRealGain = 0.01;

class Evolution : public Strategy {
 public:
  Evolution(Space space, uint64_t seed, Guidance guidance)
      : space_(std::move(space)),
        describe_(std::move(guidance.describe)),
        default_(answers_of(replay(space_, {}))),
        unseen_(space_),
        random_(seed),
        population_(describe_),
        model_(std::move(guidance.experience)),
        leads_(guidance.leads.begin(), guidance.leads.end()) {}

  std::optional<Answers> propose() override {
    if (unseen_.take(default_)) return default_;
    const std::vector<CostModel::Observation> examples = population_.examples();
    model_.fit(examples, population_.size());
    for (const auto& [point, proposal] : outstanding_) model_.assume(point);

    std::optional<Answers> point = next_lead();
    if (!point) point = stale() ? last_neighbour() : next_offspring();
    if (!point && stale()) return std::nullopt;
    ++proposals_since_gain_;
    if (!point) return unseen_.take_next();

    Proposal& proposal = outstanding_[*point] = {std::move(shortlist_.find(*point)->features)};
    if (!examples.empty()) {
      proposal.cost = std::exp(model_.guess({{&*point, &proposal.features}}).front().log_cost);
    }
    shortlist_.remove(*point);
    unseen_.take(*point);
    return point;
  }

  std::optional<double> expected_cost(const Answers& answers) const override {
    const auto found = outstanding_.find(answers);
    return found == outstanding_.end() ? std::nullopt : found->second.cost;
  }

  void observe(const Answers& answers, std::optional<double> cost) override {
    unseen_.take(answers);
    shortlist_.remove(answers);
    auto proposal = outstanding_.extract(answers);
    population_.record(
        answers, cost,
        proposal ? std::optional(std::move(proposal.mapped().features)) : std::nullopt);

    if (cost && *cost < (1 - kRealGain) * cost_at_last_gain_) {
      cost_at_last_gain_ = *cost;
      proposals_since_gain_ = 0;
    }
  }

  void resume(int64_t fruitless_proposals) override { proposals_since_gain_ = fruitless_proposals; }

  bool exhausted() const override { return unseen_.exhausted(); }

 private:
  struct Proposal {
    Features features;
    std::optional<double> cost;
  };

  bool stale() const { return proposals_since_gain_ >= kPatience; }

  /// The longer that nothing is gained, the more the unknown is worth.
  double optimism() const {
    return std::min(0.5 + (0.1 * static_cast<double>(proposals_since_gain_)), 3.0);
  }

  /// Puts the point on the shortlist. False if it was tried, or does not lower.
  bool consider(const Answers& point, Origin origin) {
    if (!unseen_.contains(point)) return false;
    if (Shortlist::Entry* known = shortlist_.find(point)) {
      if (origin == Origin::Neighbour) known->origin = origin;
      return true;
    }
    std::optional<Features> features = describe_(point);
    if (!features) return false;
    shortlist_.add(point, {*std::move(features), origin});
    return true;
  }

  std::optional<Answers> next_lead() {
    while (!leads_.empty()) {
      Answers point = answers_of(replay(space_, leads_.front()));
      leads_.pop_front();
      if (consider(point, Origin::Bred)) return point;
    }
    return std::nullopt;
  }

  std::optional<Answers> next_offspring() {
    std::vector<const Answers*> elite = population_.leaders(kEliteSize);
    if (elite.empty()) elite = {&default_};
    consider_neighbours(*elite.front(), kNearReach);
    breed(elite);

    const std::optional<Origin> turn = next_turn();
    const std::optional<Answers> point = shortlist_.favourite(model_, turn, optimism());
    return point || !turn ? point : shortlist_.favourite(model_, std::nullopt, optimism());
  }

  /// Empty once every change of one answer to the best point has been tried.
  std::optional<Answers> last_neighbour() {
    const std::vector<const Answers*> best = population_.leaders(1);
    if (best.empty()) return next_offspring();
    consider_neighbours(*best.front(), kFullReach);
    return shortlist_.favourite(model_, Origin::Neighbour, optimism());
  }

  /// Empty if any origin will do.
  std::optional<Origin> next_turn() {
    // If nothing works, neither will what is next to it.
    if (population_.size() > 0 && population_.leaders(1).empty()) return Origin::Fresh;
    // The opening changes one answer at a time, which shows what each choice is worth.
    if (population_.size() <= std::ssize(default_) / 2) return Origin::Neighbour;

    const double draw = std::uniform_real_distribution()(random_);
    if (draw < kNeighbourTurns) return Origin::Neighbour;
    if (draw < kNeighbourTurns + kFreshTurns) return Origin::Fresh;
    return std::nullopt;
  }

  /// A few at a time, so that no proposal takes long.
  void consider_neighbours(const Answers& centre, size_t reach) {
    if (centre != centre_ || reach != reach_) {
      centre_ = centre;
      reach_ = reach;
      shortlist_.forget_neighbourhood();
      neighbours_ = neighbours(space_, replay(space_, centre), reach);
      std::ranges::shuffle(neighbours_, random_);
    }
    for (int added = 0; added < kNewNeighbours && !neighbours_.empty(); neighbours_.pop_back()) {
      if (consider(neighbours_.back(), Origin::Neighbour)) ++added;
    }
  }

  void breed(const std::vector<const Answers*>& elite) {
    const auto parent = [&]() -> const Answers& {  // The better of two.
      std::uniform_int_distribution<size_t> rank(0, elite.size() - 1);
      const size_t first = rank(random_);
      return *elite[std::min(first, rank(random_))];
    };
    const Answers& mother = parent();
    const DecisionPath path = replay(space_, mother);
    for (int i = 0; i < kNewMutants; ++i) {
      const int changes = std::uniform_int_distribution(1, 3)(random_);
      consider(answers_of(mutate(space_, path, changes, random_)), Origin::Bred);
    }
    for (int i = 0; i < kNewCrosses; ++i) {
      consider(answers_of(cross(space_, mother, parent(), random_)), Origin::Bred);
    }
    for (int i = 0; i < kNewSamples; ++i) {
      consider(answers_of(sample_point(space_, kFreshBias, random_)), Origin::Fresh);
    }
  }

  Space space_;
  Describer describe_;
  Answers default_;
  UnseenPoints unseen_;
  RandomEngine random_;

  Population population_;
  CostModel model_;
  Shortlist shortlist_;
  std::deque<Answers> leads_;
  std::map<Answers, Proposal> outstanding_;  ///< Proposed, and not yet observed.

  Answers centre_;
  size_t reach_ = 0;
  std::vector<Answers> neighbours_;  ///< Of `centre_`, and not yet considered.

  double cost_at_last_gain_ = std::numeric_limits<double>::infinity();
  int64_t proposals_since_gain_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_evolution(Space space, uint64_t seed, Guidance guidance) {
  return std::make_unique<Evolution>(std::move(space), seed, std::move(guidance));
}

}  // namespace strop
