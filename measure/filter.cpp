#include "measure/filter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/interp/rounding.h"
#include "measure/bulk.h"

namespace strop {
namespace {

/// The bits of an element that the host has no arithmetic for.
enum class Float16 : uint16_t {};
enum class BFloat16 : uint16_t {};

float to_float(Float16 bits) {
  return static_cast<float>(Number::from_bits(Type::float16(), static_cast<uint16_t>(bits)).real());
}

float to_float(BFloat16 bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits) << 16); }

template <std::floating_point Element>
Element to_float(Element value) {
  return value;
}

/// Like `with_host_type`, with bools as bytes, since a faulty kernel can leave any byte in one.
template <typename Function>
decltype(auto) with_elements(const Array& array, Function function) {
  const auto view = [&]<typename Element>(Element) {
    using Stored = std::conditional_t<std::is_same_v<Element, bool>, uint8_t, Element>;
    return function(reinterpret_cast<const Stored*>(array.data()));
  };
  if (array.type() == Type::float16()) return view(Float16{});
  if (array.type() == Type::bfloat16()) return view(BFloat16{});
  return with_host_type(array.type(), view);
}

/// The payloads make these values that no computation arrives at by itself.
float poison_for(float expected) {
  return std::bit_cast<float>(std::isnan(expected) ? 0x7EDE'ADBEU : 0x7FDE'ADBEU);
}

double poison_for(double expected) {
  return std::bit_cast<double>(std::isnan(expected) ? uint64_t{0x7FEE'ADBE'EFDE'ADBE}
                                                    : uint64_t{0x7FFE'ADBE'EFDE'ADBE});
}

Float16 poison_for(Float16 expected) {
  return static_cast<Float16>(std::isnan(to_float(expected)) ? 0x7BAD : 0x7DAD);
}

BFloat16 poison_for(BFloat16 expected) {
  return static_cast<BFloat16>(std::isnan(to_float(expected)) ? 0x7F2D : 0x7F8D);
}

template <std::integral Element>
Element poison_for(Element expected) {
  constexpr auto kFlips = static_cast<Element>(0x5A5A'5A5A'5A5A'5A5A);
  return static_cast<Element>(expected ^ kFlips);
}

/// Free of branches, so that a loop over it vectorizes.
template <std::floating_point Element>
int is_near(Element actual, Element expected, Element margin) {
  return int{std::abs(actual - expected) < margin} | int{actual == expected} |
         (int{std::isnan(actual)} & int{std::isnan(expected)});
}

/// The first offset in [begin, end) for which `is_clear` gives 0 rather than 1, or `end`.
template <typename IsClear>
int64_t find_suspect(int64_t begin, int64_t end, IsClear is_clear) {
  constexpr int kBlock = 64;
  int64_t offset = begin;
  for (; offset + kBlock <= end; offset += kBlock) {
    int cleared = 0;
    for (int i = 0; i < kBlock; ++i) cleared += is_clear(offset + i);
    if (cleared != kBlock) break;
  }
  while (offset < end && is_clear(offset) != 0) ++offset;
  return offset;
}

/// Not the minimum, which one result near zero would drag down until everything was a suspect.
double lowest_decile(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto decile = values.begin() + (std::ssize(values) / 10);
  std::ranges::nth_element(values, decile);
  return *decile;
}

}  // namespace

Filter::Filter(Interpreter& interpreter, TensorId output) : expected_(interpreter.whole(output)) {
  const Type type = expected_.type();
  if (!type.is_float()) return;
  Array& margins = margins_.emplace(type.bits == 64 ? type : Type::float32(), expected_.shape());
  for (int64_t offset = 0; offset < margins.size(); ++offset) {
    // Rounding the value uses up some of its bound, and the margin must not round up.
    const Estimate estimate = interpreter.element(output, offset);
    const double left = estimate.error - distance(type, estimate, expected(offset));
    margins.set_real(offset, left > 0 ? left * (1 - 0x1p-20) : 0);
  }
}

Filter::Filter(Array expected, std::span<const Estimate> samples) : expected_(std::move(expected)) {
  if (!expected_.type().is_float()) return;
  const double ulp = 2 * interp::format_of(expected_.type()).roundoff;
  const double loosest = std::max(0x1p-10, 8 * ulp);
  std::vector<double> absolute;
  std::vector<double> relative;
  for (const Estimate& sample : samples) {
    if (sample.is_exact() || !sample.is_bounded()) continue;
    absolute.push_back(sample.error);
    relative.push_back(std::min(sample.error / std::abs(sample.real), loosest));
  }
  if (absolute.empty()) return;
  absolute_ = lowest_decile(std::move(absolute));
  // The expected values were themselves rounded to the output's type.
  relative_ = lowest_decile(std::move(relative)) + ulp;
}

Estimate Filter::expected(int64_t offset) const {
  return read_element(expected_.type(), expected_.data(), offset);
}

int64_t Filter::first_suspect(const std::byte* output) const {
  return find_in_bulk(size(),
                      [&](int64_t begin, int64_t end) { return next_suspect(output, begin, end); });
}

int64_t Filter::next_suspect(const std::byte* output, int64_t begin, int64_t end) const {
  return with_elements(expected_, [&]<typename Element>(const Element* expected) {
    const auto* actual = reinterpret_cast<const Element*>(output);
    if constexpr (std::is_integral_v<Element>) {
      return find_suspect(begin, end, [=](int64_t i) { return int{actual[i] == expected[i]}; });
    } else {
      using Real = decltype(to_float(Element{}));
      const auto find_beyond = [&](auto margin) {
        return find_suspect(begin, end, [=](int64_t i) {
          const Real wanted = to_float(expected[i]);
          return is_near(to_float(actual[i]), wanted, margin(i, wanted));
        });
      };
      if (margins_) {
        const auto* margins = reinterpret_cast<const Real*>(margins_->data());
        return find_beyond([=](int64_t i, Real) { return margins[i]; });
      }
      const auto absolute = static_cast<Real>(absolute_);
      const auto relative = static_cast<Real>(relative_);
      return find_beyond(
          [=](int64_t, Real wanted) { return std::max(absolute, relative * std::abs(wanted)); });
    }
  });
}

void Filter::poison(std::byte* output) const {
  with_elements(expected_, [&]<typename Element>(const Element* expected) {
    in_bulk(size(), [&](int64_t begin, int64_t end) {
      std::transform(expected + begin, expected + end, reinterpret_cast<Element*>(output) + begin,
                     [](Element value) { return poison_for(value); });
    });
  });
}

bool Filter::is_poison(const std::byte* output, int64_t offset) const {
  return with_elements(expected_, [&]<typename Element>(const Element* expected) {
    const Element poison = poison_for(expected[offset]);
    const auto bytes = std::as_bytes(std::span(&poison, 1));
    return std::equal(bytes.begin(), bytes.end(), output + (offset * sizeof poison));
  });
}

}  // namespace strop
