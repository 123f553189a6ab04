#include "tools/cli/input/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "core/support/error.h"
#include "tools/cli/input/conversion.h"

namespace strop::cli {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kSeparators = ", \t\r\n";
constexpr std::string_view kSeparatorsAndEquals = "=, \t\r\n";
constexpr std::string_view kNumberCharacters = "0123456789.";

void skip(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

std::string_view take(std::string_view& rest, size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

std::string_view trim(std::string_view text) {
  skip(text, kSpaces);
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// Empty unless the whole text is a number in the type's range.
template <typename Host>
std::optional<Host> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Host value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && stop == text.end() ? std::optional(value) : std::nullopt;
}

/// In a type that loses none of the digits that `type` has.
std::optional<Number> read_number(Type type, std::string_view text) {
  const auto made = [](const auto& value, auto make) {
    return value ? std::optional(make(*value)) : std::nullopt;
  };
  if (type.is_bool()) {
    if (text == "1" || text == "true") return Number::boolean(true);
    return text == "0" || text == "false" ? std::optional(Number::boolean(false)) : std::nullopt;
  }
  if (type == Type::float32()) return made(to_number<float>(text), Number::float64);
  if (!type.is_integer()) return made(to_number<double>(text), Number::float64);
  return type.is_signed() ? made(to_number<int64_t>(text), Number::int64)
                          : made(to_number<uint64_t>(text), Number::uint64);
}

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

uint64_t parse_count(std::string_view what, std::string_view text, uint64_t least, uint64_t most) {
  const std::string_view digits = trim(text);
  const std::optional<uint64_t> value = to_number<uint64_t>(digits);
  if (value && *value >= least && *value <= most) return *value;

  const bool only_digits =
      !digits.empty() && digits.find_first_not_of("0123456789") == std::string_view::npos;
  if (value ? *value > most : only_digits) {
    throw InputError("{} is too large: `{}` is over {}", what, text, most);
  }
  throw InputError("{} must be a whole number, {} or more, but it is `{}`", what, least, text);
}

std::optional<double> parse_real(std::string_view text) { return to_number<double>(trim(text)); }

Sizes parse_sizes(std::string_view text) {
  Sizes sizes;
  std::string_view rest = text;
  for (skip(rest, kSeparators); !rest.empty(); skip(rest, kSeparators)) {
    const std::string name(take(rest, rest.find_first_of(kSeparatorsAndEquals)));
    skip(rest, kSpaces);
    if (name.empty() || take(rest, 1) != "=") {
      throw InputError("bad sizes `{}`: each needs a name and a value, as in M=128,N=768", text);
    }
    skip(rest, kSpaces);
    const std::string_view digits = take(rest, rest.find_first_of(kSeparators));
    const uint64_t value = parse_count(fmt::format("size `{}`", name), digits);
    if (!sizes.emplace(name, static_cast<int64_t>(value)).second) {
      throw InputError("size `{}` is given twice in `{}`", name, text);
    }
  }
  return sizes;
}

double parse_duration(std::string_view text) {
  constexpr double kYear = 365 * 86400.0;
  std::string_view rest = trim(text);
  double seconds = take_duration_part(rest, text);
  while (!rest.empty()) seconds += take_duration_part(rest, text);
  if (seconds == 0) refuse_duration(text, "it is zero");
  if (seconds > kYear) refuse_duration(text, "it is over a year");
  return seconds;
}

Shard parse_shard(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw InputError("bad shard `{}`: write it like 0/4", text);
  const size_t count = parse_count("the number of shards", text.substr(slash + 1), 1);
  return {parse_count("the shard", text.substr(0, slash), 0, count - 1), count};
}

void add_assignment(Assignments& assignments, std::string_view flag, std::string_view text) {
  const size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size()) {
    throw InputError("{} takes NAME=VALUE, but it was given `{}`", flag, text);
  }
  if (!assignments.emplace(name, text.substr(equals + 1)).second) {
    throw InputError("{} gives `{}` twice", flag, name);
  }
}

Array parse_scalar(Type type, std::string_view text) {
  const std::optional<Number> value = read_number(type, trim(text));
  if (!value || !is_in_range(*value, type)) {
    throw InputError("`{}` is not a value of type {}", text, to_string(type));
  }
  Array scalar(type, {});
  scalar.set_number(0, *value);
  return scalar;
}

}  // namespace strop::cli
