#include "core/ir/type.h"

#include <array>

namespace strop {

std::string to_string(Type type) {
  if (type.is_bool()) return "bool";
  if (type.is_float()) return "float" + std::to_string(type.bits);
  return (type.is_signed() ? "int" : "uint") + std::to_string(type.bits);
}

std::optional<Type> parse_type(std::string_view name) {
  using enum Type::Kind;
  constexpr auto kTypes = std::to_array<Type>({{Bool, 1},
                                               {Int, 8},
                                               {Int, 16},
                                               {Int, 32},
                                               {Int, 64},
                                               {UInt, 8},
                                               {UInt, 16},
                                               {UInt, 32},
                                               {UInt, 64},
                                               {Float, 32},
                                               {Float, 64}});
  for (const Type type : kTypes) {
    if (to_string(type) == name) return type;
  }
  return std::nullopt;
}

}  // namespace strop
