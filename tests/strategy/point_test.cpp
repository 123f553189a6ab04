#include "search/strategy/point.h"

#include <gmock/gmock.h>

#include <set>

#include "tests/strategy/fake_spaces.h"

namespace strop {
namespace {

const Answers kDefault{{"tile", 4}, {"pack", 1}, {"panel", 8}};

Answers replayed(const Answers& wishes) { return answers_of(replay(small_space, wishes)); }

TEST(Replay, TakesThePreferredOptionsWithoutWishes) { EXPECT_EQ(replayed({}), kDefault); }

TEST(Replay, TakesTheNearestOptionToAWishThatIsNotOffered) {
  EXPECT_EQ(replayed({{"tile", 7}, {"panel", 1000}}),
            (Answers{{"tile", 8}, {"pack", 1}, {"panel", 32}}));
}

TEST(Replay, DropsWishesThatAreNotAsked) {
  EXPECT_EQ(replayed({{"pack", 0}, {"panel", 8}, {"other", 1}}),
            (Answers{{"tile", 4}, {"pack", 0}}));
}

TEST(Enumeration, VisitsEachPointOnceAndTheDefaultFirst) {
  Enumeration enumeration(small_space);
  std::vector<Answers> points;
  while (const std::optional<Answers> point = enumeration.next()) points.push_back(*point);
  EXPECT_EQ(points.size(), kSmallSpaceSize);
  EXPECT_EQ(std::set(points.begin(), points.end()).size(), kSmallSpaceSize);
  EXPECT_EQ(points.front(), kDefault);
}

TEST(Sampling, LeansToThePreferredOptionByItsBias) {
  RandomEngine random(1);
  int preferred = 0;
  for (int i = 0; i < 3000; ++i) {
    preferred += answers_of(sample_point(small_space, 0.5, random)).at("tile") == 4 ? 1 : 0;
  }
  EXPECT_NEAR(preferred, 2000, 100);
}

TEST(Mutation, GivesAnotherPointOfTheSpace) {
  RandomEngine random(1);
  for (int i = 0; i < 200; ++i) {
    const Answers mutant =
        answers_of(mutate(small_space, replay(small_space, {}), 1 + (i % 4), random));
    EXPECT_NE(mutant, kDefault);
    EXPECT_EQ(replayed(mutant), mutant);
  }
}

TEST(Crossing, MixesTheAnswersOfBothParents) {
  RandomEngine random(1);
  const Answers other{{"tile", 8}, {"pack", 0}};
  std::set<Answers> children;
  for (int i = 0; i < 50; ++i)
    children.insert(answers_of(cross(small_space, kDefault, other, random)));
  EXPECT_THAT(children,
              testing::UnorderedElementsAre(kDefault, other, Answers{{"tile", 4}, {"pack", 0}},
                                            Answers{{"tile", 8}, {"pack", 1}, {"panel", 8}}));
}

TEST(Neighbours, BothKeepALaterAnswerAndFollowItsNewPreference) {
  EXPECT_THAT(neighbours(small_space, replay(small_space, {}), 1),
              testing::UnorderedElementsAre(Answers{{"tile", 2}, {"pack", 1}, {"panel", 4}},
                                            Answers{{"tile", 8}, {"pack", 1}, {"panel", 8}},
                                            Answers{{"tile", 8}, {"pack", 1}, {"panel", 16}},
                                            Answers{{"tile", 4}, {"pack", 1}, {"panel", 4}},
                                            Answers{{"tile", 4}, {"pack", 0}}));
}

}  // namespace
}  // namespace strop
