#include "search/strategy/strategy.h"

#include <array>
#include <utility>
#include <vector>

#include "core/support/error.h"
#include "core/support/text.h"
#include "search/strategy/evolution.h"
#include "search/strategy/unseen.h"

namespace strop {
namespace {

/// By StrategyKind.
constexpr std::array<std::string_view, 3> kNames{"evolutionary", "random", "exhaustive"};

class ExhaustiveStrategy : public Strategy {
 public:
  explicit ExhaustiveStrategy(Space space) : unseen_(std::move(space)) {}

  std::optional<Answers> propose() override { return unseen_.take_next(); }
  void observe(const Answers& answers, std::optional<double> /*cost*/) override {
    unseen_.take(answers);
  }
  bool exhausted() const override { return unseen_.exhausted(); }

 private:
  UnseenPoints unseen_;
};

class RandomStrategy : public Strategy {
 public:
  RandomStrategy(Space space, uint64_t seed)
      : space_(std::move(space)), unseen_(space_), random_(seed) {}

  std::optional<Answers> propose() override {
    if (Answers point = answers_of(replay(space_, {})); unseen_.take(point)) return point;
    for (int draw = 0; draw < kMostDraws; ++draw) {
      Answers point = answers_of(sample_point(space_, 0, random_));
      if (unseen_.take(point)) return point;
    }
    return unseen_.take_next();
  }

  void observe(const Answers& answers, std::optional<double> /*cost*/) override {
    unseen_.take(answers);
  }
  bool exhausted() const override { return unseen_.exhausted(); }

 private:
  /// When this many draws are all repeats, few points are left and counting finds them sooner.
  static constexpr int kMostDraws = 32;

  Space space_;
  UnseenPoints unseen_;
  RandomEngine random_;
};

}  // namespace

std::string to_string(StrategyKind kind) {
  return std::string(kNames.at(static_cast<size_t>(kind)));
}

StrategyKind parse_strategy(std::string_view name) {
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (kNames[i] == name) return static_cast<StrategyKind>(i);
  }
  throw InputError("there is no strategy `{}`: the choices are {}", name,
                   quoted_list(std::vector<std::string>(kNames.begin(), kNames.end())));
}

std::unique_ptr<Strategy> make_strategy(StrategyKind kind, Space space, uint64_t seed,
                                        Guidance guidance) {
  switch (kind) {
    case StrategyKind::Evolutionary:
      return make_evolution(std::move(space), seed, std::move(guidance));
    case StrategyKind::Random: return std::make_unique<RandomStrategy>(std::move(space), seed);
    case StrategyKind::Exhaustive: return std::make_unique<ExhaustiveStrategy>(std::move(space));
  }
  throw InternalError("unknown strategy");
}

}  // namespace strop
