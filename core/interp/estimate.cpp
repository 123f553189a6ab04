#include "core/interp/estimate.h"

#include <cstring>
#include <type_traits>

namespace strop {

Estimate exact_integer(Type type, int64_t value) {
  const int unused_bits = 64 - type.bits;
  const uint64_t shifted = static_cast<uint64_t>(value) << unused_bits;
  if (type.is_signed()) {
    const int64_t wrapped = static_cast<int64_t>(shifted) >> unused_bits;
    return {.real = static_cast<double>(wrapped), .integer = wrapped};
  }
  const uint64_t wrapped = shifted >> unused_bits;
  return {.real = static_cast<double>(wrapped), .integer = static_cast<int64_t>(wrapped)};
}

Estimate read_element(Type type, const std::byte* elements, int64_t offset) {
  // A faulty kernel can leave any byte in a bool, and that must not pass for `true`.
  const Type stored = type.is_bool() ? Type{Type::Kind::UInt, 8} : type;
  return with_host_type(stored, [&]<typename Element>(Element element) -> Estimate {
    std::memcpy(&element, elements + (offset * sizeof element), sizeof element);
    if constexpr (std::is_floating_point_v<Element>) {
      return {.real = element};
    } else {
      return {.real = static_cast<double>(element), .integer = static_cast<int64_t>(element)};
    }
  });
}

void write_element(Array& array, int64_t offset, const Estimate& value) {
  if (array.type().is_float()) {
    array.set_real(offset, value.real);
  } else {
    array.set_integer(offset, value.integer);
  }
}

double distance(Type type, const Estimate& a, const Estimate& b) {
  if (type.is_float()) {
    if (a.real == b.real || (std::isnan(a.real) && std::isnan(b.real))) return 0;
    const double gap = std::abs(a.real - b.real);
    return std::isnan(gap) ? Estimate::kUnbounded : gap;
  }
  const auto a_bits = static_cast<uint64_t>(a.integer);
  const auto b_bits = static_cast<uint64_t>(b.integer);
  const bool a_is_less = type.is_signed() ? a.integer < b.integer : a_bits < b_bits;
  return static_cast<double>(a_is_less ? b_bits - a_bits : a_bits - b_bits);
}

}  // namespace strop
