#include <gmock/gmock.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <limits>
#include <memory>

#include "ui/json.h"
#include "ui/progress_line.h"
#include "ui/table.h"
#include "ui/units.h"

namespace strop {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string read_all(std::FILE* file) {
  std::array<char, 256> text{};
  return {text.data(), std::fread(text.data(), 1, text.size(), file)};
}

TEST(Units, TimesHaveThreeDigitsAndRoundIntoTheNextUnit) {
  EXPECT_EQ(format_seconds(840e-9), "840 ns");
  EXPECT_EQ(format_seconds(12.34e-6), "12.3 µs");
  EXPECT_EQ(format_seconds(999.7e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(1.5), "1.50 s");
}

TEST(Units, WaitsShowTheirTwoLargestUnits) {
  EXPECT_EQ(format_duration(-1), "0s");
  EXPECT_EQ(format_duration(59.7), "1m00s");
  EXPECT_EQ(format_duration(5400), "1h30m");
}

TEST(Units, BytesAreBinary) {
  EXPECT_EQ(format_bytes(32 << 10), "32 KiB");
  EXPECT_EQ(format_bytes(3 << 19), "1.50 MiB");
}

TEST(Units, ARateCountsWhatBoundsTheKernel) {
  EXPECT_EQ(format_rate(2e9, 1e7, 0.01), "200 GFLOP/s");
  EXPECT_EQ(format_rate(1e7, 1e7, 0.001), "10.0 GB/s");
}

TEST(Table, AlignsByCharactersAndKeepsACellOnItsLine) {
  Table table({{"TIME", Table::Align::Right}, {"NOTE"}});
  table.add_row({"1.00 µs", "two\nlines"});
  table.add_row({"12.0 s", ""});
  EXPECT_EQ(table.to_string(),
            "   TIME  NOTE\n"
            "1.00 µs  two lines\n"
            " 12.0 s\n");
}

TEST(Json, KeepsOrderAndStaysValidWhateverItHolds) {
  const Json json = Json::object({{"z", std::vector<int>{1}},
                                  {"none", std::optional<int>()},
                                  {"nan", std::numeric_limits<double>::quiet_NaN()},
                                  {"empty", std::map<std::string, int>()},
                                  {"text", "\"\xFF"}});
  EXPECT_EQ(json.to_string(), R"({"z":[1],"none":null,"nan":null,"empty":{},"text":"\")"
                              "\uFFFD\"}");
}

TEST(ProgressLine, WritesAnOccasionalPlainLineToAFile) {
  const File file(std::tmpfile(), std::fclose);
  {
    const ProgressLine::Clock::time_point start;
    ProgressLine line(file.get());
    line.update("first", start);
    line.update("too soon", start + std::chrono::seconds(1));
    line.note("note");
    line.update("later", start + std::chrono::minutes(1));
  }
  std::fseek(file.get(), 0, SEEK_SET);
  EXPECT_EQ(read_all(file.get()), "first\nnote\nlater\n");
}

TEST(ProgressLine, WritesAboutALineAMinuteThroughALongJob) {
  const File file(std::tmpfile(), std::fclose);
  ProgressLine line(file.get());
  for (int second = 0; second < 8 * 3600; ++second) {
    line.update("", ProgressLine::Clock::time_point(std::chrono::seconds(second)));
  }
  EXPECT_GE(std::ftell(file.get()), 8 * 60);
  EXPECT_LE(std::ftell(file.get()), 9 * 60);
}

TEST(ProgressLine, IsRewrittenWithinATerminalsWidthAndErasedAtTheEnd) {
  setenv("TERM", "xterm", 1);
  int screen_descriptor = -1;
  int terminal_descriptor = -1;
  const winsize size{.ws_row = 24, .ws_col = 6};
  ASSERT_EQ(openpty(&screen_descriptor, &terminal_descriptor, nullptr, nullptr, &size), 0);
  const File screen(fdopen(screen_descriptor, "r"), std::fclose);
  {
    const File terminal(fdopen(terminal_descriptor, "w"), std::fclose);
    ProgressLine line(terminal.get());
    line.update("1 µs and more");
    line.update("2 µs");
  }
  EXPECT_EQ(read_all(screen.get()), "\r\x1b[K1 µs \r\x1b[K2 µs\r\x1b[K");
}

}  // namespace
}  // namespace strop
