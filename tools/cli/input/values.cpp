#include "tools/cli/input/values.h"

#include <algorithm>
#include <optional>

#include "core/ir/conversion.h"
#include "core/support/error.h"
#include "core/support/scanning.h"

namespace strop::cli {
namespace {

constexpr std::string_view kSeparators = ", \t\r\n";
constexpr std::string_view kSeparatorsAndEquals = "=, \t\r\n";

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

Assignments split_sizes(std::string_view text) {
  Assignments sizes;
  std::string_view rest = text;
  for (skip(rest, kSeparators); !rest.empty(); skip(rest, kSeparators)) {
    const std::string name(take(rest, rest.find_first_of(kSeparatorsAndEquals)));
    skip(rest, kSpaces);
    if (name.empty() || take(rest, 1) != "=") {
      throw InputError("bad sizes `{}`: each needs a name and a value, as in M=128,N=768", text);
    }
    skip(rest, kSpaces);
    if (!sizes.emplace(name, take(rest, rest.find_first_of(kSeparators))).second) {
      throw InputError("size `{}` is given twice in `{}`", name, text);
    }
  }
  return sizes;
}

Sizes parse_sizes(std::string_view text) {
  Sizes sizes;
  for (const auto& [name, value] : split_sizes(text)) {
    if (value.find("..") != std::string::npos) {
      throw InputError("size `{}` is the range `{}`, but this command takes one value of each size",
                       name, value);
    }
    sizes[name] = static_cast<int64_t>(parse_count(fmt::format("size `{}`", name), value));
  }
  return sizes;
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
