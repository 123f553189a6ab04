#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/ir/number.h"
#include "core/ir/type.h"

namespace strop {

/// A dense row-major tensor in host memory. A scalar has an empty shape and one element.
class Array {
 public:
  Array() : Array(Type::float32(), {0}) {}

  /// Filled with zeros. Throws InputError if it cannot fit in memory.
  Array(Type type, std::vector<int64_t> shape);

  Type type() const { return type_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  int64_t size() const { return static_cast<int64_t>(bytes_.size()) / type_.bytes(); }
  size_t size_bytes() const { return bytes_.size(); }
  std::byte* data() { return bytes_.data(); }
  const std::byte* data() const { return bytes_.data(); }

  // Elements are by row-major offset, and what is stored is converted as by `cast`.
  Number number(int64_t offset) const;
  void set_number(int64_t offset, const Number& value);

  // The value, as a float64.
  double real(int64_t offset) const { return number(offset).real(); }
  void set_real(int64_t offset, double value) { set_number(offset, Number::float64(value)); }

  // The raw integer, of which a uint64 keeps the bits. Of a float, the value as an int64.
  int64_t integer(int64_t offset) const;
  void set_integer(int64_t offset, int64_t value);

  /// A copy with every element cast to that type.
  Array to(Type type) const;

 private:
  Type type_;
  std::vector<int64_t> shape_;
  std::vector<std::byte> bytes_;
};

/// Calls `function` with a zero of the C++ type that holds an element of `type` in memory. For
/// fixed point that is the raw integer, and for a 16-bit float a uint16_t with its bits.
template <typename Function>
decltype(auto) with_host_type(Type type, Function&& function) {
  if (type.is_bool()) return function(bool{});
  if (type == Type::float32()) return function(float{});
  if (type == Type::float64()) return function(double{});
  switch (type.bytes()) {
    case 1: return type.is_signed() ? function(int8_t{}) : function(uint8_t{});
    case 2: return type.is_signed() ? function(int16_t{}) : function(uint16_t{});
    case 4: return type.is_signed() ? function(int32_t{}) : function(uint32_t{});
    default: return type.is_signed() ? function(int64_t{}) : function(uint64_t{});
  }
}

}  // namespace strop
