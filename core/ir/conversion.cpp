#include "core/ir/conversion.h"

#include <cmath>

#include "core/support/error.h"

namespace strop {

Type numpy_type(Type type) {
  if (is_c_type(type) || type == Type::float16()) return type;
  if (type == Type::bfloat16()) return Type::float32();
  return type.is_integer() ? Type::int64() : Type::float64();
}

bool is_in_range(const Number& number, Type type) {
  const double value = number.real();
  if (type.is_float()) return std::isfinite(number.to(type).real()) || !std::isfinite(value);
  const Type roomy{Type::Kind::Int, Type::kMostBits, type.fraction};
  return !std::isnan(value) && number.to(type).raw() == number.to(roomy).raw();
}

bool can_convert(Type given, Type wanted) {
  if (given == wanted || numpy_type(wanted) == wanted) return given == wanted;
  return wanted.is_integer() ? given.is_integer() : given.is_float();
}

Array convert_values(Array array, Type type, const std::string& name) {
  if (array.type() == type) return array;
  for (int64_t offset = 0; offset < array.size(); ++offset) {
    if (is_in_range(array.number(offset), type)) continue;
    throw InputError("element {} of {} is {}, which {} cannot hold", offset, name,
                     array.real(offset), to_string(type));
  }
  return array.to(type);
}

}  // namespace strop
