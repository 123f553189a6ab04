#include "tools/cli/input/size_ranges.h"

#include <algorithm>
#include <utility>

#include "core/support/error.h"
#include "tools/cli/input/values.h"

namespace strop::cli {
namespace {

int64_t parse_size(const std::string& what, std::string_view text) {
  return static_cast<int64_t>(parse_count(what, text));
}

/// As in `1-512` or `1:512`.
bool has_other_separator(std::string_view text) {
  const size_t place = text.find_first_not_of("0123456789");
  return place > 0 && place != std::string_view::npos && (text[place] == '-' || text[place] == ':');
}

}  // namespace

SizeRange parse_size_range(const std::string& name, std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos && !has_other_separator(text)) {
    const int64_t value = parse_size(fmt::format("size `{}`", name), text);
    return {value, value};
  }
  if (dots == std::string_view::npos || dots == 0 || dots + 2 == text.size() ||
      text.find("..", dots + 1) != std::string_view::npos) {
    throw InputError("bad range `{}` for size `{}`: give both ends, as in 1..512", text, name);
  }
  const SizeRange range{
      parse_size(fmt::format("the start of the range of `{}`", name), text.substr(0, dots)),
      parse_size(fmt::format("the end of the range of `{}`", name), text.substr(dots + 2))};
  if (range.low > range.high) {
    throw InputError("the range `{}` of size `{}` is empty: did you mean {}..{}?", text, name,
                     range.high, range.low);
  }
  return range;
}

SizeRanges parse_size_ranges(std::string_view text) {
  SizeRanges ranges;
  for (const auto& [name, value] : split_sizes(text)) ranges[name] = parse_size_range(name, value);
  return ranges;
}

bool lie_within(const Sizes& shape, const SizeRanges& ranges) {
  return std::ranges::all_of(ranges, [&](const auto& entry) {
    const auto& [name, range] = entry;
    const auto size = shape.find(name);
    return size != shape.end() && range.low <= size->second && size->second <= range.high;
  });
}

std::vector<int64_t> buckets(SizeRange range) {
  const int64_t first = std::max<int64_t>(range.low, 1);
  if (first >= range.high) return {range.high};
  std::vector<int64_t> values{first};
  for (uint64_t power = 4; power <= static_cast<uint64_t>(range.high / 2); power *= 4) {
    const auto value = static_cast<int64_t>(power);
    if (value / 2 >= first) values.push_back(value);
  }
  values.push_back(range.high);
  return values;
}

std::vector<Sizes> combine_sizes(std::vector<Sizes> shapes, const std::string& name,
                                 const std::vector<int64_t>& values) {
  constexpr size_t kMostSizes = 256;
  std::vector<Sizes> combined;
  for (Sizes& shape : shapes) {
    if (shape.size() == kMostSizes)
      throw InputError("the limit is {} sizes in a shape", kMostSizes);
    for (const int64_t& value : values) {
      combined.emplace_back(&value == &values.back() ? std::exchange(shape, {}) : shape)
          .emplace(name, value);
    }
  }
  return combined;
}

std::vector<Sizes> bucket_shapes(const SizeRanges& ranges) {
  std::vector<Sizes> shapes{Sizes{}};
  for (const auto& [name, range] : ranges) {
    const std::vector<int64_t> values = buckets(range);
    if (shapes.size() * values.size() > kMostShapes) {
      throw InputError("these ranges make over {} shapes to tune: narrow them", kMostShapes);
    }
    shapes = combine_sizes(std::move(shapes), name, values);
  }
  return shapes;
}

}  // namespace strop::cli
