#include "tools/cli/input/values.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/support/error.h"
#include "tools/cli/input/shell_words.h"

namespace strop::cli {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Refusals = std::map<std::string, std::string>;  // From the text to a part of the error.

template <typename Parse>
void expect_refusals(const Parse& parse, const Refusals& refusals) {
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { parse(refusal.first); }, ThrowsMessage<InputError>(HasSubstr(refusal.second)))
        << refusal.first;
  }
}

TEST(Sizes, MayBeTypedWithSpaces) {
  const Sizes expected{{"M", 128}, {"N", 0}};
  for (const char* text : {"M=128,N=0", " M = 128 , N = 0 ", "M=128 N=0", "N=0,M=0128,"}) {
    EXPECT_EQ(parse_sizes(text), expected) << text;
  }
}

TEST(Sizes, ErrorsNameTheCause) {
  expect_refusals(parse_sizes, {{"128,768", "a name and a value"},
                                {"=3", "a name and a value"},
                                {"M", "a name and a value"},
                                {"M=", "size `M` must be a whole number"},
                                {"M=-1", "0 or more, but it is `-1`"},
                                {"M=1.5", "but it is `1.5`"},
                                {"M=4k", "but it is `4k`"},
                                {"M=9223372036854775808", "too large"},
                                {"M=99999999999999999999999", "too large"},
                                {"M=1,M=1", "given twice"}});
}

TEST(Durations, TakeTheUnitsThatPeopleType) {
  const std::map<std::string, double> cases{{"90s", 90},    {"2m", 120},         {"90min", 5400},
                                            {"1.5h", 5400}, {"1h30m", 5400},     {"500ms", 0.5},
                                            {" 45 ", 45},   {"1 hour 5 s", 3605}};
  for (const auto& [text, seconds] : cases) EXPECT_DOUBLE_EQ(parse_duration(text), seconds) << text;
}

TEST(Durations, ErrorsNameTheCause) {
  expect_refusals(parse_duration, {{"", "positive number"},
                                   {"-5s", "positive number"},
                                   {"soon", "positive number"},
                                   {"0s", "zero"},
                                   {"1h30", "`30` has no unit"},
                                   {"2 weeks", "`weeks` is not a unit"},
                                   {"99999999h", "over a year"}});
}

TEST(Assignments, SplitAtTheFirstEqualsSignAndTakeEachNameOnce) {
  Assignments assignments;
  const auto add = [&](const std::string& text) { add_assignment(assignments, "--in", text); };
  add("A=n=3.npy");
  EXPECT_EQ(assignments.at("A"), "n=3.npy");
  expect_refusals(add, {{"A=b.npy", "`A` twice"}, {"b.npy", "NAME=VALUE"}, {"B=", "NAME=VALUE"}});
}

TEST(Scalars, KeepEveryBitOfTheirType) {
  EXPECT_EQ(parse_scalar(Type::float64(), "0.1").real(0), 0.1);
  EXPECT_EQ(parse_scalar(Type::float32(), "-1e-5").real(0), -1e-5F);
  EXPECT_TRUE(std::isinf(parse_scalar(Type::float32(), "+inf").real(0)));
  EXPECT_EQ(parse_scalar(Type::int64(), "9007199254740993").integer(0), 9007199254740993);
  EXPECT_EQ(parse_scalar(Type::boolean(), "true").integer(0), 1);
  EXPECT_EQ(parse_scalar({Type::Kind::Int, 7}, "-64").integer(0), -64);
  EXPECT_EQ(parse_scalar({Type::Kind::Int, 8, 4}, "-0.5").integer(0), -8);
  EXPECT_EQ(parse_scalar(Type::float16(), "0.1").real(0), 0x1.998p-4);
  EXPECT_EQ(parse_scalar(Type::bfloat16(), "0.1").real(0), 0x1.9Ap-4);
}

TEST(Scalars, MustFitTheirType) {
  const auto parse = [](const std::string& text) { parse_scalar({Type::Kind::UInt, 8}, text); };
  expect_refusals(parse, {{"256", "uint8"}, {"-1", "uint8"}, {"0.5", "uint8"}});
  const auto parse_as = [](const std::string& text) {
    const size_t space = text.find(' ');
    parse_scalar(parse_type(text.substr(0, space)).value(), text.substr(space));
  };
  expect_refusals(parse_as, {{"int7 64", "int7"},
                             {"fixed8_4 8", "fixed8_4"},
                             {"fixed8_4 nan", "fixed8_4"},
                             {"ufixed8_4 -0.5", "ufixed8_4"},
                             {"float16 65520", "float16"}});
}

TEST(ShellWords, AreSplitAsAShellSplitsThemAndNeverExpanded) {
  EXPECT_EQ(split_words(" -p  gpu\t--comment='a \\b'\"\\\"\\c\" '' d\\ e \\\n $HOME;*"),
            (std::vector<std::string>{"-p", "gpu", "--comment=a \\b\"\\c", "", "d e", "$HOME;*"}));
  EXPECT_THROW(split_words("a \"b"), InputError);
  EXPECT_EQ(join_words({"--db=a.db", "it's $1", ""}), "--db=a.db 'it'\\''s $1' ''");
}

}  // namespace
}  // namespace strop::cli
