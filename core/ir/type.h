#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace strop {

/// The type of one element.
///
/// Int and UInt are fixed-point numbers: a raw integer of `bits` bits, times 2^-fraction. Integers
/// are the case with no fraction.
struct Type {
  enum class Kind : uint8_t { Bool, Int, UInt, Float, BFloat };

  static constexpr int kMostStoredBits = 64;  ///< In a tensor.
  static constexpr int kMostBits = 128;       ///< In the middle of an expression.

  Kind kind = Kind::Float;
  int bits = 32;
  int fraction = 0;

  static constexpr Type boolean() { return {Kind::Bool, 1}; }
  static constexpr Type int32() { return {Kind::Int, 32}; }
  static constexpr Type int64() { return {Kind::Int, 64}; }
  static constexpr Type float16() { return {Kind::Float, 16}; }
  static constexpr Type bfloat16() { return {Kind::BFloat, 16}; }
  static constexpr Type float32() { return {Kind::Float, 32}; }
  static constexpr Type float64() { return {Kind::Float, 64}; }

  bool is_bool() const { return kind == Kind::Bool; }
  bool is_float() const { return kind == Kind::Float || kind == Kind::BFloat; }
  bool is_fixed() const { return kind == Kind::Int || kind == Kind::UInt; }
  bool is_integer() const { return is_fixed() && fraction == 0; }
  bool is_signed() const { return kind == Kind::Int; }

  /// The size in memory: the next of 1, 2, 4, 8 or 16. A bool is 0 or 1. A raw integer is extended
  /// to fill its bytes when it is written, and the bits past its width are ignored when it is read.
  int bytes() const { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(bits + 7) / 8)); }

  bool operator==(const Type&) const = default;
};

/// NumPy's name, or one in its style: `float32`, `bool`, `uint13`, `bfloat16`, and `fixed24_10` or
/// `ufixed24_10` for 24 bits of which 10 are the fraction.
std::string to_string(Type type);

/// The type of that name, if Strop has it.
std::optional<Type> parse_type(std::string_view name);

}  // namespace strop
