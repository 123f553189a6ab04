#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace strop {

/// The type of one element.
struct Type {
  enum class Kind : uint8_t { Bool, Int, UInt, Float };

  Kind kind = Kind::Float;
  int bits = 32;

  static constexpr Type boolean() { return {Kind::Bool, 1}; }
  static constexpr Type int32() { return {Kind::Int, 32}; }
  static constexpr Type int64() { return {Kind::Int, 64}; }
  static constexpr Type float32() { return {Kind::Float, 32}; }
  static constexpr Type float64() { return {Kind::Float, 64}; }

  bool is_bool() const { return kind == Kind::Bool; }
  bool is_float() const { return kind == Kind::Float; }
  bool is_signed() const { return kind == Kind::Int; }
  bool is_integer() const { return kind == Kind::Int || kind == Kind::UInt; }

  /// The size in memory. A bool is one byte, 0 or 1.
  int bytes() const { return (bits + 7) / 8; }

  bool operator==(const Type&) const = default;
};

/// NumPy's name: `float32`, `uint8`, `bool`.
std::string to_string(Type type);

/// The type with that NumPy name, if Strop has it.
std::optional<Type> parse_type(std::string_view name);

}  // namespace strop
