#include "tools/cli/input/size_ranges.h"

#include <gmock/gmock.h>

#include "core/support/error.h"
#include "tools/cli/input/values.h"

namespace strop::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<int64_t> buckets_of(const char* text) { return buckets(parse_size_range("M", text)); }

TEST(SizeRanges, AreTunedAtTheirEndsAndAtPowersOfFourWellInside) {
  EXPECT_THAT(buckets_of("1..512"), ElementsAre(1, 4, 16, 64, 256, 512));
  EXPECT_THAT(buckets_of("0..511"), ElementsAre(1, 4, 16, 64, 511));
  EXPECT_THAT(buckets_of("100..3000"), ElementsAre(100, 256, 1024, 3000));
  EXPECT_THAT(buckets_of("96..128"), ElementsAre(96, 128));
  EXPECT_THAT(buckets_of("7..7"), ElementsAre(7));
  EXPECT_THAT(buckets_of("0..1"), ElementsAre(1));
  EXPECT_THAT(buckets_of("0"), ElementsAre(0));
  EXPECT_EQ(buckets_of("1..9223372036854775807").size(), 32);
}

TEST(SizeRanges, SeveralMakeEveryCombination) {
  EXPECT_THAT(
      bucket_shapes(parse_size_ranges("M=1..2, K=5, N=8..9")),
      ElementsAre(Sizes{{"K", 5}, {"M", 1}, {"N", 8}}, Sizes{{"K", 5}, {"M", 1}, {"N", 9}},
                  Sizes{{"K", 5}, {"M", 2}, {"N", 8}}, Sizes{{"K", 5}, {"M", 2}, {"N", 9}}));
  const SizeRanges vast = parse_size_ranges("A=1..9999999,B=1..9999999,C=1..9999999,D=1..9999999");
  EXPECT_THAT([&] { bucket_shapes(vast); }, ThrowsMessage<InputError>(HasSubstr("over 10000")));
}

TEST(SizeRanges, SelectTheShapesWithinThem) {
  const SizeRanges ranges = parse_size_ranges("M=4..16,N=8");
  EXPECT_TRUE(lie_within({{"M", 4}, {"N", 8}, {"K", 1}}, ranges));
  EXPECT_TRUE(lie_within({{"M", 16}, {"N", 8}}, ranges));
  EXPECT_FALSE(lie_within({{"M", 17}, {"N", 8}}, ranges));
  EXPECT_FALSE(lie_within({{"M", 3}, {"N", 8}}, ranges));
  EXPECT_FALSE(lie_within({{"M", 8}}, ranges));
}

TEST(SizeRanges, ErrorsNameTheCause) {
  const std::map<std::string, std::string> refusals{
      {"M=512..1", "did you mean 1..512?"},
      {"M=1..", "bad range `1..` for size `M`"},
      {"M=..8", "give both ends"},
      {"M=1...8", "give both ends"},
      {"M=1..8..2", "give both ends"},
      {"M=1-512", "as in 1..512"},
      {"M=1:512", "as in 1..512"},
      {"M=-1..8", "the start of the range of `M` must be a whole number"},
      {"M=1..4k", "the end of the range of `M` must be a whole number"},
      {"M=1..99999999999999999999", "too large"},
      {"M=-1", "size `M` must be a whole number"},
      {"M=1..2,M=3", "given twice"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { parse_size_ranges(refusal.first); },
                ThrowsMessage<InputError>(HasSubstr(refusal.second)))
        << refusal.first;
  }
  EXPECT_THAT([] { parse_sizes("M=1..8"); }, ThrowsMessage<InputError>(HasSubstr("one value")));
}

}  // namespace
}  // namespace strop::cli
