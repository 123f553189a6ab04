#include "core/interp/test_data.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/interp/data_scale.h"
#include "core/interp/rounding.h"
#include "core/interp/split_mix.h"
#include "core/interp/steering.h"
#include "core/interp/subscript_ranges.h"
#include "core/support/integers.h"

namespace strop {
namespace {

constexpr int64_t kLargestOrdinaryInteger = 100;

/// Stores what `draw` gives for each offset: a double for a float, or else a raw integer.
template <typename Draw>
void fill(Array& array, Draw draw) {
  const Type type = array.type();
  const int64_t size = array.size();
  with_host_type(type, [&]<typename Element>(Element) {
    for (int64_t offset = 0; offset < size; ++offset) {
      const auto value = draw(offset);
      if (is_c_type(type)) {
        const auto element = static_cast<Element>(value);
        std::memcpy(array.data() + (offset * sizeof element), &element, sizeof element);
      } else if constexpr (std::is_floating_point_v<decltype(value)>) {
        array.set_real(offset, value);
      } else {
        array.set_integer(offset, value);
      }
    }
  });
}

/// The part of the range that the type holds exactly, if there is any.
std::optional<SubscriptRange> within_type(SubscriptRange range, Type type) {
  const double exact = type.is_float() ? interp::format_of(type).exact_integers : 0x1p62;
  range.low =
      std::max(range.low, static_cast<int64_t>(std::max(Number::lowest(type).real(), -exact)));
  range.high =
      std::min(range.high, static_cast<int64_t>(std::min(Number::highest(type).real(), exact)));
  return range.low <= range.high ? std::optional(range) : std::nullopt;
}

std::array<Number, 4> extremes(Type type) {
  using Limits = std::numeric_limits<double>;
  if (!type.is_float()) {
    return {Number::highest(type), Number::lowest(type), Number::from_raw(type, -1),
            Number::int64(0)};
  }
  return {Number::float64(Limits::quiet_NaN()), Number::float64(Limits::infinity()),
          Number::float64(-Limits::infinity()), Number::float64(0)};
}

/// Draws the elements of one data set.
class Generator {
 public:
  Generator(const Program& program, DataKind kind, uint64_t seed)
      : kind_(kind),
        scale_(measure_scale(program)),
        // Sums of products of two such integers stay exact, if any do.
        largest_integer_(static_cast<uint64_t>(std::clamp(std::sqrt(scale_.room), 1.0, 8.0))),
        random_((seed * 4) + static_cast<uint64_t>(kind)) {}

  void fill_freely(Array& array) {
    const Type type = array.type();
    if (type.is_bool()) {
      fill(array, [&](int64_t) { return int64_t{draw_bool()}; });
    } else if (type.is_fixed()) {
      fill(array, [&](int64_t) { return draw_raw(type); });
    } else if (kind_ == DataKind::SmallIntegers) {
      const int64_t row = array.shape().empty() ? 1 : array.shape().back();
      fill(array, [&](int64_t offset) { return is_left_out(offset, row) ? 0 : draw_whole(); });
    } else {
      fill(array, [&](int64_t) { return draw_real(); });
    }
  }

  void fill_within(Array& array, SubscriptRange range) {
    std::vector<int64_t> values(static_cast<size_t>(array.size()));
    const auto count = static_cast<uint64_t>(range.high - range.low) + 1;
    for (int64_t& value : values) value = range.low + static_cast<int64_t>(random_.below(count));
    if (range.bounds_loop) std::ranges::sort(values);
    for (int64_t offset = 0; offset < array.size(); ++offset) {
      array.set_number(offset, Number::int64(values[static_cast<size_t>(offset)]));
    }
  }

  /// Few enough that most results stay finite, as one NaN hides whatever else is in its sum.
  void sprinkle_extremes(Array& array) {
    if (array.type().is_bool() || array.size() <= 1) return;
    const std::array<Number, 4> values = extremes(array.type());
    const double room = static_cast<double>(array.size()) / scale_.terms;
    const auto count = static_cast<size_t>(std::max(room / 8, std::clamp(room / 2, 1.0, 4.0)));
    for (size_t i = 0; i < count; ++i) {
      const auto offset = static_cast<int64_t>(random_.below(static_cast<uint64_t>(array.size())));
      array.set_number(offset, values[i % values.size()]);
    }
  }

  /// A kernel must ignore the bits of an element that lie past its width.
  void soil_spare_bits(Array& array) {
    const Type type = array.type();
    if (!type.is_fixed() || type.bits == 8 * type.bytes()) return;
    for (int64_t offset = 0; offset < array.size(); ++offset) {
      const uint64_t bits = array.number(offset).bits() ^ (random_.next() << type.bits);
      std::memcpy(array.data() + (offset * type.bytes()), &bits, type.bytes());
    }
  }

 private:
  bool draw_bool() {
    if (kind_ == DataKind::SmallIntegers) return true;
    return kind_ != DataKind::Negative && random_.below(2) == 0;
  }

  int64_t draw_sign() { return (2 * static_cast<int64_t>(random_.below(2))) - 1; }

  /// Where not even a sum of ±1 is exact, zeros thin it out. They spare the ends of long rows,
  /// which are in the tails of loops.
  bool is_left_out(int64_t offset, int64_t row) {
    const double density = 1.5 * scale_.room;
    if (density >= 1 || (row > 64 && offset % row >= row - 8)) return false;
    return random_.unit() >= density;
  }

  double draw_whole() {
    const uint64_t largest = scale_.has_long_product ? 1 : largest_integer_;
    return static_cast<double>(draw_sign() * static_cast<int64_t>(1 + random_.below(largest)));
  }

  double draw_real() {
    const double unit = random_.unit();
    const double magnitude = scale_.has_long_product
                                 ? 1 + ((unit - 0.5) * std::min(1.0, 64 / scale_.factors))
                                 : 0.0625 + (0.9375 * unit);
    return kind_ == DataKind::Negative ? -magnitude : magnitude;
  }

  /// C's integers often count things, and stay modest. Other widths are chosen to be filled.
  int64_t draw_raw(Type type) {
    const bool small = kind_ == DataKind::SmallIntegers;
    // A product with enough even factors wraps to zero.
    const uint64_t odd = scale_.factors > 1 ? 1 : 0;
    if (kind_ == DataKind::Extreme || (!small && !is_c_type(type))) {
      const uint64_t top_bit = kind_ == DataKind::Negative ? uint64_t{1} << (type.bits - 1) : 0;
      return static_cast<int64_t>(random_.next() | top_bit | odd);
    }
    auto magnitude = static_cast<int64_t>(
        (1 + random_.below(small ? largest_integer_ : kLargestOrdinaryInteger)) | odd);
    magnitude <<= std::clamp(type.bits - 5, 0, type.fraction);
    if (kind_ == DataKind::Negative) return -magnitude;
    return small && type.is_signed() ? draw_sign() * magnitude : magnitude;
  }

  DataKind kind_;
  DataScale scale_;
  uint64_t largest_integer_;
  SplitMix random_;
};

/// The values that keep subscripts in range and loops short, where the tensor is used so.
std::map<TensorId, SubscriptRange> choose_ranges(const Program& program, DataKind kind) {
  std::map<TensorId, SubscriptRange> wanted = find_subscript_ranges(program);
  for (const TensorId tensor : find_steering(program).loops) {
    if (kind == DataKind::SmallIntegers || !program.tensor(tensor).type.is_fixed()) continue;
    wanted.try_emplace(tensor, SubscriptRange{1, kLargestOrdinaryInteger});
  }
  std::map<TensorId, SubscriptRange> ranges;
  for (const auto& [tensor, range] : wanted) {
    if (const auto held = within_type(range, program.tensor(tensor).type)) ranges[tensor] = *held;
  }
  return ranges;
}

/// Spreads ascending values over a tensor once, so that it ascends too.
void stretch(DataPattern& pattern, int64_t elements) {
  const Array values = pattern.values;
  const int64_t count = std::clamp<int64_t>(elements, 1, values.size());
  pattern = {Array(values.type(), {count}), std::max<int64_t>(ceil_div(elements, count), 1)};
  for (int64_t i = 0; i < count; ++i) {
    pattern.values.set_number(i, values.number(i * values.size() / count));
  }
}

}  // namespace

std::string_view describe(DataKind kind) {
  switch (kind) {
    case DataKind::SmallIntegers: return "small integers";
    case DataKind::Continuous: return "continuous data";
    case DataKind::Negative: return "negative data";
    case DataKind::Extreme: break;
  }
  return "data with extreme values";
}

NamedArrays make_test_data(const Program& program, DataKind kind, uint64_t seed) {
  const std::map<TensorId, SubscriptRange> ranges = choose_ranges(program, kind);
  Generator generator(program, kind, seed);
  NamedArrays inputs;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read) continue;
    const Tensor& tensor = program.tensor(*parameter.read);
    Array& array = inputs[parameter.name] = Array(tensor.type, constant_shape(tensor));
    if (const auto range = ranges.find(*parameter.read); range != ranges.end()) {
      generator.fill_within(array, range->second);
    } else {
      generator.fill_freely(array);
    }
    if (kind != DataKind::Extreme) continue;
    generator.sprinkle_extremes(array);
    if (!parameter.written) generator.soil_spare_bits(array);
  }
  return inputs;
}

DataPatterns make_test_patterns(const Program& program, DataKind kind) {
  // Primes, so that neither a tensor's rows nor two tensors repeat in step.
  constexpr std::array<int64_t, 8> kPeriods{101, 103, 107, 109, 113, 127, 131, 137};
  const std::map<TensorId, SubscriptRange> ranges = choose_ranges(program, kind);
  Generator generator(program, kind, 0);
  DataPatterns patterns;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read) continue;
    const Tensor& tensor = program.tensor(*parameter.read);
    const int64_t period = parameter.scalar ? 1 : kPeriods.at(patterns.size() % kPeriods.size());
    DataPattern& pattern = patterns[parameter.name] = {Array(tensor.type, {period})};
    if (const auto range = ranges.find(*parameter.read); range != ranges.end()) {
      generator.fill_within(pattern.values, range->second);
      if (range->second.bounds_loop) stretch(pattern, count_elements(tensor));
    } else {
      generator.fill_freely(pattern.values);
    }
  }
  return patterns;
}

}  // namespace strop
