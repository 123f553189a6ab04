#include "tools/cli/input/plan_file.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "core/support/files.h"
#include "tests/temp_folder.h"
#include "tools/cli/input/moment.h"

namespace strop::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

PlanFile read(const Source& source) {
  Problems problems(source);
  PlanFile plan = read_plan_file(problems, 1'000'000'000);
  problems.require_none();
  return plan;
}

PlanFile read(const std::string& text) { return read(make_source("plan.json", text)); }

std::string error_of(const std::string& text) {
  try {
    read(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

/// Its members start on line 2.
std::string with_workload(const std::string& members) {
  return "{\"workloads\": [{\"kernel\": \"matmul\",\n" + members + "}]}";
}

constexpr const char* kClean = R"({"time": "5400s", "workloads": [
  {"kernel": "a//b#c.tc", "sizes": {"M": [1, 128], "N": [1000, 8]}, "weight": 48, "threads": 2,
   "constants": ["B"], "defines": {"eps": 1e-5}}]})";

void expect_clean_plan(const PlanFile& plan) {
  EXPECT_EQ(plan.seconds, 5400);
  ASSERT_EQ(plan.entries.size(), 1);
  const PlanEntry& entry = plan.entries[0];
  EXPECT_EQ(entry.kernel.value, "a//b#c.tc");
  EXPECT_EQ(entry.weight, 48);
  EXPECT_EQ(entry.conditions.threads, 2);
  EXPECT_THAT(entry.constants.value, ElementsAre("B"));
  EXPECT_EQ(entry.defines.value, (Assignments{{"eps", "1e-5"}}));
  ASSERT_EQ(entry.sizes.size(), 1);
  const std::vector<Sizes> shapes{{{"M", 1}, {"N", 1000}},
                                  {{"M", 1}, {"N", 8}},
                                  {{"M", 128}, {"N", 1000}},
                                  {{"M", 128}, {"N", 8}}};
  EXPECT_EQ(entry.sizes[0].shapes, shapes);
}

TEST(PlanFile, ListsMeanEveryCombination) { expect_clean_plan(read(kClean)); }

TEST(PlanFile, MeansTheSameAsPeopleTypeIt) {
  for (const char* time : {R"("90min")", R"("1.5h")", R"("1h30m")", R"("1 h 30 min")", "5400"}) {
    SCOPED_TRACE(time);
    expect_clean_plan(
        read(std::string("\xEF\xBB\xBF// Tonight's \"run\r\n{\r\n\t\"time\":\xC2\xA0") + time +
             R"(, # Enough?
      "workloads": [ /* one, ] */
        {"kernel": "a//b#c.tc", "sizes": {"M": ["1", 128.0,], "N": [1e3, " 8 "/**/],},
         "weight": "48.0", "threads": "2", "constants": "B", "defines": {"eps": "1e-5"}, // Last.
        }, // More later.
      ],
    } // End)"));
  }
}

TEST(PlanFile, MayBeUtf16InEitherByteOrder) {
  const TempFolder folder;
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : std::string(kClean)) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  for (const std::string& bytes : {little, big}) {
    write_file(folder / "plan.json", bytes);
    expect_clean_plan(read(read_source(folder / "plan.json")));
    write_file(folder / "plan.json", bytes + "x");
    EXPECT_THROW(read_source(folder / "plan.json"), InputError);
  }
}

TEST(PlanFile, AMisspeltKeyIsShownWithTheNearestRightOne) {
  EXPECT_EQ(error_of(with_workload(R"(/* µ */ "wieght": 2)")),
            "plan.json:2:9: error: unknown key `wieght`; did you mean `weight`?\n"
            "  /* µ */ \"wieght\": 2}]}\n"
            "          ^~~~~~~~");
  EXPECT_THAT(error_of(R"({"Workload": []})"), HasSubstr("did you mean `workloads`?"));
  EXPECT_THAT(error_of(with_workload(R"("size": {})")), HasSubstr("did you mean `sizes`?"));
  EXPECT_THAT(error_of(with_workload(R"("time": 1)")), HasSubstr("the choices are `cache`"));
  EXPECT_THAT(error_of(R"({"tiem": 1})"), HasSubstr("did you mean `time`?"));
}

TEST(PlanFile, BadSyntaxHasAPlaceAndACause) {
  const std::map<std::string, std::string> cases{
      {"", "1:1: error: expected one JSON value"},
      {R"({"time": 8h})", "1:10: error: `8h` is not JSON"},
      {R"({"until": 07:00})", "1:11: error: `07:00` is not JSON"},
      {R"({time: 1})", "1:2: error: `time:` is not JSON"},
      {R"({"time": '8h'})", "1:10: error: `'8h'` is not JSON"},
      {"{\"time\": 1\n \"until\": 2}", "1:11: error: a comma is missing"},
      {R"({"a": [{} {}]})", "1:10: error: a comma is missing"},
      {R"({"time" 1})", "1:8: error: a colon is missing"},
      {R"({"a": [1,, 2]})", "1:10: error: unexpected ','"},
      {R"({"a": [1})", "1:9: error: unexpected '}'; expected ']'"},
      {R"({"a": [1)", "1:7: error: this `[` is never closed"},
      {R"({} /* open)", "1:4: error: this comment is never closed"},
      {R"({} {})", "1:4: error: unexpected '{'; expected end of input"},
      {R"({"a": "k\m.tc"})", "1:7: error: invalid string"},
      {R"({"a": 1e999})", "1:7: error: number overflow"},
      {R"({"time": 1, "time": 2})", "1:13: error: `time` is given twice"},
      {std::string(100'000, '['), "1:17: error: this is nested over 16 deep"}};
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(error_of(text), StartsWith("plan.json:" + error));
  }
}

TEST(PlanFile, BadValuesHaveAPlaceAndACause) {
  const std::map<std::string, std::string> cases{
      {R"("sizes": {"M": 1.5})", "2:16: error: size `M` must be a whole number"},
      {R"("sizes": {"M": [8, -1]})", "2:20: error: size `M` must be a whole number"},
      {R"("sizes": {"M": "1,024"})", "2:16: error: size `M` must be a whole number"},
      {R"("sizes": {"M": 9223372036854775808})", "2:16: error: size `M` is too large"},
      {R"("sizes": {"M": []})", "2:16: error: size `M` has no values"},
      {R"("sizes": {"M": [[1]]})", "2:17: error: expected a whole number"},
      {R"("sizes": [128, 768])", "2:11: error: expected sizes by name"},
      {R"("weight": 0)", "2:11: error: `weight` must be a positive number"},
      {R"("weight": "nan")", "2:11: error: `weight` must be a positive number"},
      {R"("weight": [1, 2])", "2:11: error: expected a number"},
      {R"("threads": 0)", "2:12: error: `threads` must be a whole number, 1 or more"},
      {R"("target": null)", "2:11: error: expected one target"},
      {R"("defines": "eps=1")", "2:12: error: expected values by name"}};
  for (const auto& [members, error] : cases) {
    EXPECT_THAT(error_of(with_workload(members)), StartsWith("plan.json:" + error));
  }
  EXPECT_THAT(error_of("[]"), HasSubstr("1:1: error: expected an object"));
  EXPECT_THAT(error_of(R"({"workloads": []})"),
              HasSubstr("1:15: error: the plan has no workloads"));
  EXPECT_THAT(error_of(R"({"workloads": [{}]})"), HasSubstr("1:16: error: the key `kernel` is"));
}

TEST(PlanFile, ListsAllItsProblemsInOrder) {
  EXPECT_THAT(error_of(R"({"workloads": [{"kernel": 1, "weight": -1},
                                         {"kernl": 1}], "time": "soon"})"),
              testing::MatchesRegex(".*`weight` must.*`kernl`.*bad duration `soon`.*"));
}

TEST(PlanFile, RefusesCombinationsBeyondReason) {
  std::string sizes;
  for (char name = 'A'; name <= 'Z'; ++name) sizes += fmt::format(R"("{}": [1,2,3,4,5,6],)", name);
  EXPECT_THAT(error_of(with_workload("\"sizes\": {" + sizes + "}")),
              HasSubstr("over 10000 shapes"));
}

TEST(PlanFile, AnySlipOfTheFingersIsReadOrGivenAPlace) {
  constexpr std::string_view kSlips = "{}[],:\"\\/*#\n 0e.-x\xC3";
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text = kClean;
    for (int slips = 1 + round % 3; slips > 0; --slips) {
      const size_t at = random() % text.size();
      const size_t dropped = random() % 2;
      const size_t added = random() % 2;
      text.replace(at, dropped, added, kSlips[random() % kSlips.size()]);
    }
    const std::string error = error_of(text);
    ASSERT_TRUE(error == "no error" || error.starts_with("plan.json:")) << text << '\n' << error;
  }
}

/// In Berlin, by a rule that needs no time zone files. In 2030 its clocks skip 02:00 to 03:00 on
/// 31 March, and repeat that hour on 27 October.
class Moments : public testing::Test {
 protected:
  void SetUp() override {
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
  }

  void TearDown() override {
    unsetenv("TZ");
    tzset();
  }

  static std::time_t utc(int month, int day, int hour, int minute = 0) {
    std::tm time{.tm_min = minute, .tm_hour = hour, .tm_mday = day, .tm_mon = month - 1};
    time.tm_year = 2030 - 1900;
    return timegm(&time);
  }
};

TEST_F(Moments, ATimeOfDayIsTheNextOneWheneverItIsAsked) {
  for (const char* text : {"07:00", "7:00", " 07:00:00 ", "7am", "7:00 AM"}) {
    for (const std::time_t now : {utc(1, 9, 6), utc(1, 9, 21) + 17, utc(1, 10, 6) - 1}) {
      EXPECT_EQ(parse_moment(text, now), utc(1, 10, 6)) << text;
    }
  }
  EXPECT_EQ(parse_moment("7:30pm", utc(1, 9, 6)), utc(1, 9, 18, 30));
  EXPECT_EQ(parse_moment("12am", utc(1, 9, 6)), utc(1, 9, 23));
  EXPECT_EQ(parse_moment("07:00:05", utc(1, 9, 6)), utc(1, 9, 6) + 5);
}

TEST_F(Moments, FollowTheClocksWhenTheyChange) {
  EXPECT_EQ(parse_moment("07:00", utc(3, 30, 21)), utc(3, 31, 5));
  EXPECT_EQ(parse_moment("02:30", utc(3, 30, 21)), utc(3, 31, 1));
  EXPECT_EQ(parse_moment("07:00", utc(10, 26, 20)), utc(10, 27, 6));
  EXPECT_EQ(parse_moment("02:30", utc(10, 26, 20)), utc(10, 27, 0, 30));
  EXPECT_EQ(parse_moment("02:30", utc(10, 27, 0, 45)), utc(10, 27, 1, 30));
}

TEST_F(Moments, MayHaveADate) {
  EXPECT_EQ(parse_moment("2030-07-01 07:00", utc(1, 1, 0)), utc(7, 1, 5));
  EXPECT_EQ(parse_moment("2030-01-01T07:00", utc(7, 1, 0)), utc(1, 1, 6));
  EXPECT_EQ(parse_moment("@1900000000", utc(7, 1, 0)), 1'900'000'000);
  EXPECT_EQ(format_moment(utc(7, 1, 5)), "2030-07-01 07:00:00");
}

TEST_F(Moments, AreNeverGuessed) {
  for (const char* text : {"", "7", "25:00", "07:60", "7.30", "13pm", "07:00 UTC",
                           "2030-02-30 07:00", "01/02/2030 07:00", "2030-01-01"}) {
    EXPECT_THAT([&] { parse_moment(text, 0); }, ThrowsMessage<InputError>(HasSubstr("like 07:00")))
        << text;
  }
}

}  // namespace
}  // namespace strop::cli
