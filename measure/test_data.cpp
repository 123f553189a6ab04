#include "measure/test_data.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <type_traits>

#include "measure/split_mix.h"

namespace strop {
namespace {

/// The ranges that keep a program's reductions informative.
struct Scale {
  double terms = 1;    ///< The most terms that meet in one element, through all its reductions.
  double factors = 1;  ///< The length of the longest product.

  /// Sums of products of two such integers stay within float32's 24 bits, if any do.
  uint64_t largest_integer() const {
    return static_cast<uint64_t>(std::clamp(std::sqrt(0x1p24 / terms), 1.0, 8.0));
  }

  /// Whether a product of ordinary data could leave float32's range.
  bool has_long_product() const { return factors > 16; }
};

double reduction_length(const Stage& stage) {
  double length = 1;
  if (!stage.reduction) return length;
  for (const Axis& axis : stage.reduction->axes) {
    length *= static_cast<double>(std::max<int64_t>(axis.extent.constant(), 1));
  }
  return length;
}

Scale measure_scale(const Program& program) {
  Scale scale;
  std::map<TensorId, double> terms_of;
  for (const Stage& stage : program.stages) {
    double inherited = 1;
    for (const Expr& read : loads(stage)) inherited = std::max(inherited, terms_of[read->tensor]);
    const double length = reduction_length(stage);
    terms_of[stage.tensor] = inherited * length;
    scale.terms = std::max(scale.terms, inherited * length);
    if (stage.reduction && stage.reduction->combine == Op::Mul) {
      scale.factors = std::max(scale.factors, length);
    }
  }
  return scale;
}

/// Draws the elements of one data set.
class Generator {
 public:
  Generator(const Program& program, DataKind kind, uint64_t seed)
      : kind_(kind),
        scale_(measure_scale(program)),
        largest_integer_(scale_.largest_integer()),
        random_((seed * 4) + static_cast<uint64_t>(kind)) {}

  template <typename Element>
  void fill(Array& array) {
    const int64_t size = array.size();
    std::byte* elements = array.data();
    for (int64_t offset = 0; offset < size; ++offset) store(elements, offset, draw<Element>());
    if constexpr (!std::is_same_v<Element, bool>) {
      if (kind_ == DataKind::Extreme && size > 1) sprinkle_extremes<Element>(array);
    }
  }

 private:
  template <typename Element>
  static void store(std::byte* elements, int64_t offset, Element value) {
    std::memcpy(elements + (offset * sizeof value), &value, sizeof value);
  }

  template <typename Element>
  Element draw() {
    if constexpr (std::is_same_v<Element, bool>) {
      return draw_bool();
    } else if constexpr (std::is_floating_point_v<Element>) {
      return static_cast<Element>(draw_real());
    } else {
      return static_cast<Element>(draw_integer(std::is_signed_v<Element>));
    }
  }

  bool draw_bool() {
    if (kind_ == DataKind::SmallIntegers) return true;
    return kind_ != DataKind::Negative && random_.below(2) == 0;
  }

  int64_t draw_sign() { return (2 * static_cast<int64_t>(random_.below(2))) - 1; }

  double draw_real() {
    if (kind_ == DataKind::SmallIntegers) {
      const uint64_t largest = scale_.has_long_product() ? 1 : largest_integer_;
      return static_cast<double>(draw_sign() * static_cast<int64_t>(1 + random_.below(largest)));
    }
    const double unit = random_.unit();
    const double magnitude = scale_.has_long_product()
                                 ? 1 + ((unit - 0.5) * std::min(1.0, 64 / scale_.factors))
                                 : 0.0625 + (0.9375 * unit);
    return kind_ == DataKind::Negative ? -magnitude : magnitude;
  }

  int64_t draw_integer(bool is_signed) {
    const bool small = kind_ == DataKind::SmallIntegers;
    auto magnitude = static_cast<int64_t>(1 + random_.below(small ? largest_integer_ : 100));
    // A product with enough even factors wraps to zero.
    if (scale_.factors > 1) magnitude |= 1;
    if (kind_ == DataKind::Negative) return -magnitude;
    return small && is_signed ? draw_sign() * magnitude : magnitude;
  }

  template <typename Element>
  static std::array<Element, 4> extremes() {
    using Limits = std::numeric_limits<Element>;
    if constexpr (Limits::has_infinity) {
      return {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 0};
    } else {
      return {Limits::max(), Limits::min(), static_cast<Element>(-1), 0};
    }
  }

  /// Few enough that most results stay finite, as one NaN hides whatever else is in its sum.
  template <typename Element>
  void sprinkle_extremes(Array& array) {
    const std::array<Element, 4> values = extremes<Element>();
    const double room = static_cast<double>(array.size()) / scale_.terms;
    const auto count = static_cast<size_t>(std::max(room / 8, std::clamp(room / 2, 1.0, 4.0)));
    for (size_t i = 0; i < count; ++i) {
      const auto offset = static_cast<int64_t>(random_.below(static_cast<uint64_t>(array.size())));
      store(array.data(), offset, values[i % values.size()]);
    }
  }

  DataKind kind_;
  Scale scale_;
  uint64_t largest_integer_;
  SplitMix random_;
};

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

Inputs make_test_data(const Program& program, DataKind kind, uint64_t seed) {
  Generator generator(program, kind, seed);
  Inputs inputs;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read) continue;
    const Tensor& tensor = program.tensor(*parameter.read);
    Array array(tensor.type, constant_shape(tensor));
    with_host_type(tensor.type, [&]<typename Element>(Element) { generator.fill<Element>(array); });
    inputs.emplace(parameter.name, std::move(array));
  }
  return inputs;
}

}  // namespace strop
