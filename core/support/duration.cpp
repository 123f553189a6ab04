#include "core/support/duration.h"

#include <array>

#include "core/support/error.h"
#include "core/support/scanning.h"

namespace strop {
namespace {

constexpr std::string_view kNumberCharacters = "0123456789.";

std::optional<double> seconds_in(std::string_view unit) {
  struct Unit {
    std::array<std::string_view, 5> spellings;
    double seconds;
  };
  static constexpr std::array<Unit, 5> kUnits{{
      {{"ms"}, 1e-3},
      {{"s", "sec", "secs", "second", "seconds"}, 1},
      {{"m", "min", "mins", "minute", "minutes"}, 60},
      {{"h", "hr", "hrs", "hour", "hours"}, 3600},
      {{"d", "day", "days"}, 86400},
  }};
  for (const auto& [spellings, seconds] : kUnits) {
    if (!unit.empty() && std::ranges::find(spellings, unit) != spellings.end()) return seconds;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_duration(std::string_view text, const std::string& cause) {
  throw InputError("bad duration `{}`: {}; write it like 90s, 2m, 1.5h or 1h30m", text, cause);
}

/// Takes one number and its unit from the front of `rest`, which is a part of `text`.
double take_duration_part(std::string_view& rest, std::string_view text) {
  const std::string_view digits = take(rest, rest.find_first_not_of(kNumberCharacters));
  const std::optional<double> count = to_number<double>(digits);
  if (!count) refuse_duration(text, "it must start with a positive number");

  const std::string_view unit = trim(take(rest, rest.find_first_of(kNumberCharacters)));
  if (unit.empty() && digits == trim(text)) return *count;
  if (unit.empty()) refuse_duration(text, fmt::format("`{}` has no unit", digits));
  const std::optional<double> seconds = seconds_in(unit);
  if (!seconds) refuse_duration(text, fmt::format("`{}` is not a unit of time", unit));
  return *count * *seconds;
}

}  // namespace

double parse_duration(std::string_view text) {
  constexpr double kYear = 365 * 86400.0;
  std::string_view rest = trim(text);
  double seconds = take_duration_part(rest, text);
  while (!rest.empty()) seconds += take_duration_part(rest, text);
  if (seconds == 0) refuse_duration(text, "it is zero");
  if (seconds > kYear) refuse_duration(text, "it is over a year");
  return seconds;
}

}  // namespace strop
