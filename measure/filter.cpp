#include "measure/filter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

namespace strop {
namespace {

/// Like `with_host_type`, with bools as bytes, since a faulty kernel can leave any byte in one.
template <typename Function>
decltype(auto) with_elements(const Array& array, Function function) {
  const Type stored = array.type().is_bool() ? Type{Type::Kind::UInt, 8} : array.type();
  return with_host_type(stored, [&]<typename Element>(Element) {
    using Stored = std::conditional_t<std::is_same_v<Element, bool>, uint8_t, Element>;
    return function(reinterpret_cast<const Stored*>(array.data()));
  });
}

/// The payloads make these values that no computation arrives at by itself.
float poison_for(float expected) {
  return std::bit_cast<float>(std::isnan(expected) ? 0x7EDE'ADBEU : 0x7FDE'ADBEU);
}

double poison_for(double expected) {
  return std::bit_cast<double>(std::isnan(expected) ? uint64_t{0x7FEE'ADBE'EFDE'ADBE}
                                                    : uint64_t{0x7FFE'ADBE'EFDE'ADBE});
}

template <std::integral Element>
Element poison_for(Element expected) {
  constexpr auto kFlips = static_cast<Element>(0x5A5A'5A5A'5A5A'5A5A);
  return static_cast<Element>(expected ^ kFlips);
}

/// Free of branches, so that a loop over it vectorizes.
template <typename Element>
int is_clear(Element actual, Element expected, Element absolute, Element relative) {
  if constexpr (std::is_floating_point_v<Element>) {
    const Element tolerance = std::max(absolute, relative * std::abs(expected));
    return int{std::abs(actual - expected) < tolerance} | int{actual == expected} |
           (int{std::isnan(actual)} & int{std::isnan(expected)});
  } else {
    return int{actual == expected};
  }
}

template <typename Element>
int64_t find_suspect(const Element* actual, const Element* expected, int64_t begin, int64_t end,
                     Element absolute, Element relative) {
  constexpr int64_t kBlock = 64;
  int64_t offset = begin;
  for (; offset + kBlock <= end; offset += kBlock) {
    int all_clear = 1;
    for (int64_t i = offset; i < offset + kBlock; ++i) {
      all_clear &= is_clear(actual[i], expected[i], absolute, relative);
    }
    if (all_clear == 0) break;
  }
  while (offset < end && is_clear(actual[offset], expected[offset], absolute, relative)) ++offset;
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

Filter::Filter(Array expected, std::span<const Estimate> samples) : expected_(std::move(expected)) {
  if (!expected_.type().is_float()) return;
  std::vector<double> absolute;
  std::vector<double> relative;
  for (const Estimate& sample : samples) {
    if (sample.is_exact() || !sample.is_bounded()) continue;
    absolute.push_back(sample.error);
    relative.push_back(std::min(sample.error / std::abs(sample.real), 0x1p-10));
  }
  if (absolute.empty()) return;
  // The expected values were themselves rounded to the output's type.
  const double ulp = expected_.type().bits == 32 ? std::numeric_limits<float>::epsilon()
                                                 : std::numeric_limits<double>::epsilon();
  absolute_ = lowest_decile(std::move(absolute));
  relative_ = lowest_decile(std::move(relative)) + ulp;
}

Estimate Filter::expected(int64_t offset) const {
  return read_element(expected_.type(), expected_.data(), offset);
}

int64_t Filter::next_suspect(const std::byte* actual, int64_t begin) const {
  return with_elements(expected_, [&]<typename Element>(const Element* expected) {
    return find_suspect(reinterpret_cast<const Element*>(actual), expected, begin, size(),
                        static_cast<Element>(absolute_), static_cast<Element>(relative_));
  });
}

void Filter::poison(std::byte* output) const {
  with_elements(expected_, [&]<typename Element>(const Element* expected) {
    std::transform(expected, expected + size(), reinterpret_cast<Element*>(output),
                   [](Element value) { return poison_for(value); });
  });
}

bool Filter::is_poison(const std::byte* actual, int64_t offset) const {
  return with_elements(expected_, [&]<typename Element>(const Element* expected) {
    const Element poison = poison_for(expected[offset]);
    return std::memcmp(actual + (offset * sizeof poison), &poison, sizeof poison) == 0;
  });
}

}  // namespace strop
