#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <type_traits>

#include "strop/error.h"

namespace strop::api {
struct Access;  // The library's way into its own handles.
}

namespace strop::dsl {

/// The type of one element. The functions and constants below it make every one there is.
class Type {
 public:
  /// Int and UInt include fixed point: an integer is the case with no fraction.
  enum class Kind : uint8_t { Bool, Int, UInt, Float, BFloat };

  /// Throws Error if there is no such type.
  constexpr Type(Kind kind, int bits, int fraction = 0, Where where = Where::current())
      : kind_(kind), bits_(bits), fraction_(fraction) {
    if (!exists()) refuse(where);
  }

  constexpr Kind kind() const { return kind_; }
  constexpr int bits() const { return bits_; }
  constexpr int fraction() const { return fraction_; }

  /// The size in memory: the next of 1, 2, 4 or 8.
  int bytes() const;

  constexpr bool operator==(const Type&) const = default;

 private:
  friend struct api::Access;

  constexpr bool exists() const {
    switch (kind_) {
      case Kind::Bool: return bits_ == 1 && fraction_ == 0;
      case Kind::Int:
      case Kind::UInt: return bits_ >= 1 && bits_ <= 64 && fraction_ >= 0 && fraction_ <= bits_;
      case Kind::Float: return (bits_ == 16 || bits_ == 32 || bits_ == 64) && fraction_ == 0;
      case Kind::BFloat: return bits_ == 16 && fraction_ == 0;
    }
    return false;
  }
  [[noreturn]] void refuse(Where where) const;

  Kind kind_;
  int bits_;
  int fraction_;
};

// NOLINTBEGIN(readability-identifier-naming): these read as the names of types.
inline constexpr Type Bool{Type::Kind::Bool, 1};
inline constexpr Type float16{Type::Kind::Float, 16};
inline constexpr Type bfloat16{Type::Kind::BFloat, 16};
inline constexpr Type float32{Type::Kind::Float, 32};
inline constexpr Type float64{Type::Kind::Float, 64};

/// From 1 to 64 bits in all, of which `fraction` lie after the point.
constexpr Type Fixed(int bits, int fraction, Where where = Where::current()) {
  return {Type::Kind::Int, bits, fraction, where};
}
constexpr Type UFixed(int bits, int fraction, Where where = Where::current()) {
  return {Type::Kind::UInt, bits, fraction, where};
}
constexpr Type Int(int bits, Where where = Where::current()) { return Fixed(bits, 0, where); }
constexpr Type UInt(int bits, Where where = Where::current()) { return UFixed(bits, 0, where); }
// NOLINTEND(readability-identifier-naming)

/// A C++ type that has a Type: bool, an integer, float or double.
template <typename T>
concept Element = std::is_arithmetic_v<T> && sizeof(T) <= 8;

template <Element T>
constexpr Type type_of() {
  constexpr int kBits = 8 * sizeof(T);
  if (std::is_same_v<std::remove_cv_t<T>, bool>) return Bool;
  if (std::is_floating_point_v<T>) return {Type::Kind::Float, kBits};
  return std::is_signed_v<T> ? Int(kBits) : UInt(kBits);
}

/// As the index notation spells it: `float32`, `uint13`, `fixed24_10`.
std::string to_string(Type type);
std::ostream& operator<<(std::ostream& stream, Type type);

}  // namespace strop::dsl
