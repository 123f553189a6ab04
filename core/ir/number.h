#pragma once

#include <cstdint>

#include "core/ir/type.h"

namespace strop {

using Int128 = __int128;
using UInt128 = unsigned __int128;

/// One value of any type, on the host.
class Number {
 public:
  static Number boolean(bool value) { return from_raw(Type::boolean(), value ? 1 : 0); }
  static Number int64(int64_t value) { return from_raw(Type::int64(), value); }
  static Number uint64(uint64_t value) { return from_raw({Type::Kind::UInt, 64}, value); }
  static Number float64(double value) { return {Type::float64(), 0, value}; }

  /// A bool or a fixed-point number by its raw integer, of which the bits past the width are lost.
  static Number from_raw(Type type, Int128 raw);

  /// The element that memory holds as those bits.
  static Number from_bits(Type type, uint64_t bits);

  // The ends of the type's finite values.
  static Number lowest(Type type);
  static Number highest(Type type);

  Type type() const { return type_; }

  /// The value, or the double nearest to it.
  double real() const;

  /// The value times 2^fraction, if it is not a float. A uint128 keeps its bits.
  Int128 raw() const { return raw_; }

  /// What memory holds, in the low `type().bytes()` bytes.
  uint64_t bits() const;

  /// Converted as by `cast`.
  Number to(Type type) const;

 private:
  Number(Type type, Int128 raw, double real) : type_(type), raw_(raw), real_(real) {}

  Type type_;
  Int128 raw_;
  double real_;
};

/// The narrowest of 8, 16, 32, 64 and 128 bits that holds the raw integers of a fixed-point type.
inline Type raw_type(Type type) {
  return type.is_fixed() ? Type{type.kind, 8 * type.bytes()} : type;
}

/// Whether C has the type: it is neither a 16-bit float nor fixed point of an odd width or with a
/// fraction.
inline bool is_c_type(Type type) {
  if (type.is_float()) return type.bits >= 32;
  return type == raw_type(type) && type.bits <= Type::kMostStoredBits;
}

}  // namespace strop
