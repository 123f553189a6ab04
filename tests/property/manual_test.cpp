#include "tests/manual.h"

#include <gmock/gmock.h>

#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "tests/kernels.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

void expect_as_stated(const Program& program, const std::string& schedule) {
  const Source source{"schedule", schedule};
  constexpr std::string_view kError = "# error: ";
  if (const size_t at = schedule.find(kError); at != std::string::npos) {
    const std::string stated =
        schedule.substr(at + kError.size(), schedule.find('\n', at) - at - kError.size());
    EXPECT_THAT([&] { parse_schedule(source, program); },
                testing::ThrowsMessage<SourceError>(testing::HasSubstr("error: " + stated + ":")));
    return;
  }
  const Steps steps = parse_schedule(source, program);
  if (schedule.find("bind") != std::string::npos) {
    EXPECT_NO_THROW(lower(program, steps, parse_target("cuda", 1)));
    return;
  }
  PropertyCase example{
      .symbolic = true, .target = parse_target("cpu", 2), .program = program, .steps = steps};
  for (const Var size : program.sizes) example.sizes[program.name_of(size)] = 37;
  EXPECT_EQ(find_fault(example), "");
}

TEST(Manual, EachScheduleSuitsTheKernelBeforeIt) {
  Program program;
  int schedules = 0;
  for (const auto& [language, text] : fenced_blocks(page("schedules.md"))) {
    SCOPED_TRACE(text);
    if (language == "tc") program = kernel(text);
    if (language != "schedule") continue;
    expect_as_stated(program, text);
    ++schedules;
  }
  EXPECT_GE(schedules, 4);
}

}  // namespace
}  // namespace strop
