#include "core/interp/estimate.h"

#include <cstring>
#include <type_traits>

namespace strop {

Estimate exact_number(const Number& number) {
  return {.real = number.real(), .integer = number.raw()};
}

Estimate read_element(Type type, const std::byte* elements, int64_t offset) {
  // A faulty kernel can leave any byte in a bool, and that must not pass for `true`.
  const Type stored = type.is_bool() ? Type{Type::Kind::UInt, 8} : type;
  return with_host_type(stored, [&]<typename Element>(Element element) -> Estimate {
    std::memcpy(&element, elements + (offset * sizeof element), sizeof element);
    if constexpr (std::is_floating_point_v<Element>) {
      return {.real = element};
    } else {
      if (is_c_type(type)) return {.real = static_cast<double>(element), .integer = element};
      return exact_number(Number::from_bits(type, element));
    }
  });
}

void write_element(Array& array, int64_t offset, const Estimate& value) {
  if (array.type().is_float()) {
    array.set_real(offset, value.real);
  } else {
    array.set_integer(offset, static_cast<int64_t>(value.integer));
  }
}

double distance(Type type, const Estimate& a, const Estimate& b) {
  if (type.is_float()) {
    if (a.real == b.real || (std::isnan(a.real) && std::isnan(b.real))) return 0;
    const double gap = std::abs(a.real - b.real);
    return std::isnan(gap) ? Estimate::kUnbounded : gap;
  }
  const auto a_bits = static_cast<UInt128>(a.integer);
  const auto b_bits = static_cast<UInt128>(b.integer);
  const bool a_is_less = type.is_signed() ? a.integer < b.integer : a_bits < b_bits;
  const auto steps = static_cast<double>(a_is_less ? b_bits - a_bits : a_bits - b_bits);
  return std::ldexp(steps, -type.fraction);
}

}  // namespace strop
