#include "core/ir/type.h"

#include <fmt/format.h>

#include <charconv>

namespace strop {
namespace {

/// The number that starts at that position, or 0.
int number_at(std::string_view text, size_t position) {
  int number = 0;
  if (position < text.size()) std::from_chars(&text[position], text.data() + text.size(), number);
  return number;
}

}  // namespace

std::string to_string(Type type) {
  if (type.is_bool()) return "bool";
  if (type.is_float()) {
    return fmt::format("{}float{}", type.kind == Type::Kind::BFloat ? "b" : "", type.bits);
  }
  const std::string_view prefix = type.is_signed() ? "" : "u";
  if (type.is_integer()) return fmt::format("{}int{}", prefix, type.bits);
  return fmt::format("{}fixed{}_{}", prefix, type.bits, type.fraction);
}

std::optional<Type> parse_type(std::string_view name) {
  for (const Type type :
       {Type::boolean(), Type::float16(), Type::bfloat16(), Type::float32(), Type::float64()}) {
    if (to_string(type) == name) return type;
  }
  const size_t underscore = name.find('_');
  const Type type{
      .kind = name.starts_with('u') ? Type::Kind::UInt : Type::Kind::Int,
      .bits = number_at(name, name.find_first_of("123456789")),
      .fraction = underscore == std::string_view::npos ? 0 : number_at(name, underscore + 1)};
  const bool exists = type.bits >= 1 && type.bits <= Type::kMostBits && type.fraction >= 0 &&
                      type.fraction <= type.bits;
  return exists && to_string(type) == name ? std::optional(type) : std::nullopt;
}

}  // namespace strop
