#include "tools/cli/input/moment.h"

#include <fmt/chrono.h>

#include <optional>

#include "core/support/error.h"
#include "tools/cli/input/values.h"

namespace strop::cli {
namespace {

constexpr std::time_t kMinute = 60;
constexpr std::time_t kHour = 60 * kMinute;
constexpr std::time_t kDay = 24 * kHour;

/// What the clock shows, as seconds since it showed the epoch.
std::time_t clock_reading(std::time_t moment) { return moment + fmt::localtime(moment).tm_gmtoff; }

/// Takes a date from the front of `rest`, if there is one, as the reading at its midnight.
std::optional<std::time_t> take_date(const char*& rest) {
  std::tm date{};
  const char* end = strptime(rest, " %Y-%m-%d", &date);
  const int day = date.tm_mday;
  const std::time_t midnight = timegm(&date);
  if (end == nullptr || date.tm_mday != day) return std::nullopt;  // It moves 30 February on.
  rest = *end == 'T' ? end + 1 : end;
  return midnight;
}

std::optional<std::time_t> read_time_of_day(const char* text) {
  for (const char* format : {" %H:%M ", " %H:%M:%S ", " %I:%M %p ", " %I %p "}) {
    std::tm time{};
    const char* end = strptime(text, format, &time);
    if (end != nullptr && *end == '\0') {
      return time.tm_hour * kHour + time.tm_min * kMinute + time.tm_sec;
    }
  }
  return std::nullopt;
}

// These two watch the clock minute by minute, as `mktime` may do what it likes with a time that a
// change of the clocks repeats or skips.

std::time_t first_moment_at(std::time_t reading) {
  std::time_t moment = reading - kDay;
  while (clock_reading(moment) < reading) moment += kMinute;
  return moment;
}

std::time_t next_moment_at(std::time_t time_of_day, std::time_t now) {
  const auto passings = [&](std::time_t at) { return (clock_reading(at) - time_of_day) / kDay; };
  std::time_t moment = now + kMinute - (now - time_of_day) % kMinute;
  while (passings(moment) <= passings(moment - kMinute)) moment += kMinute;
  return moment;
}

}  // namespace

std::time_t parse_moment(std::string_view text, std::time_t now) {
  constexpr uint64_t kLatest = uint64_t{1} << 36;
  if (text.starts_with('@')) {
    return static_cast<std::time_t>(parse_count("a Unix time", text.substr(1), 0, kLatest));
  }
  const std::string terminated(text);
  const char* rest = terminated.c_str();
  const std::optional<std::time_t> midnight = take_date(rest);
  const std::optional<std::time_t> time = read_time_of_day(rest);
  if (!time) {
    throw InputError("bad time of day `{}`; write it like 07:00, 7am or 2030-01-31 07:00", text);
  }
  return midnight ? first_moment_at(*midnight + *time) : next_moment_at(*time, now);
}

std::string format_moment(std::time_t moment) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::localtime(moment));
}

}  // namespace strop::cli
