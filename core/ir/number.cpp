#include "core/ir/number.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/support/error.h"

namespace strop {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct FloatLayout {
  int digits;        ///< Of the significand, the hidden one included.
  int max_exponent;  ///< Of the leading digit. It is also the bias.

  int least_quantum() const { return 2 - max_exponent - digits; }
  double highest() const { return std::ldexp(2 - std::ldexp(1, 1 - digits), max_exponent); }
};

FloatLayout layout_of(Type type) {
  if (type == Type::float16()) return {.digits = 11, .max_exponent = 15};
  if (type == Type::bfloat16()) return {.digits = 8, .max_exponent = 127};
  if (type == Type::float32()) return {.digits = 24, .max_exponent = 127};
  return {.digits = 53, .max_exponent = 1023};
}

double round_to(Type type, double value) {
  if (type == Type::float64() || value == 0 || !std::isfinite(value)) return value;
  const FloatLayout layout = layout_of(type);
  const int quantum = std::max(std::ilogb(value) + 1 - layout.digits, layout.least_quantum());
  const double result = std::ldexp(std::nearbyint(std::ldexp(value, -quantum)), quantum);
  return std::abs(result) > layout.highest() ? std::copysign(kInfinity, value) : result;
}

/// Cuts to the digits of a double, and sets the last one if anything is lost. A narrower float
/// then rounds as it would have from the whole.
UInt128 round_to_odd(UInt128 magnitude) {
  int cut = 0;
  while (magnitude >> cut >> std::numeric_limits<double>::digits != 0) ++cut;
  const UInt128 kept = magnitude >> cut << cut;
  return kept == magnitude ? kept : kept | (UInt128{1} << cut);
}

double fixed_to_float(const Number& number, Type type) {
  const bool negative = number.type().is_signed() && number.raw() < 0;
  UInt128 magnitude = negative ? -static_cast<UInt128>(number.raw()) : number.raw();
  if (type != Type::float64()) magnitude = round_to_odd(magnitude);
  const double value = std::ldexp(static_cast<double>(magnitude), -number.type().fraction);
  return round_to(type, negative ? -value : value);
}

Number float_to_fixed(double value, Type type) {
  if (std::isnan(value)) return Number::from_raw(type, 0);
  const double raw = std::trunc(std::ldexp(value, type.fraction));
  const double end = std::ldexp(1, type.is_signed() ? type.bits - 1 : type.bits);
  if (raw >= end) return Number::highest(type);
  if (raw <= (type.is_signed() ? -end : 0)) return Number::lowest(type);
  const auto magnitude = static_cast<UInt128>(std::abs(raw));
  return Number::from_raw(type, static_cast<Int128>(raw < 0 ? -magnitude : magnitude));
}

Number fixed_to_fixed(const Number& number, Type type) {
  const int shift = type.fraction - number.type().fraction;
  const bool negative = number.type().is_signed() && number.raw() < 0;
  const auto raw = static_cast<UInt128>(number.raw());
  if (std::abs(shift) >= Type::kMostBits) {
    return Number::from_raw(type, negative && shift < 0 ? -1 : 0);
  }
  if (shift >= 0) return Number::from_raw(type, static_cast<Int128>(raw << shift));
  return Number::from_raw(type, static_cast<Int128>(negative ? ~(~raw >> -shift) : raw >> -shift));
}

double decode_16_bits(FloatLayout layout, uint64_t bits) {
  const uint64_t hidden = uint64_t{1} << (layout.digits - 1);
  const uint64_t stored = bits % hidden;
  const auto biased = static_cast<int>((bits & 0x7FFF) / hidden);
  const double sign = (bits & 0x8000) != 0 ? -1 : 1;
  if (biased > 2 * layout.max_exponent) return std::copysign(stored == 0 ? kInfinity : NAN, sign);
  const auto significand = static_cast<double>(biased == 0 ? stored : stored + hidden);
  return sign * std::ldexp(significand, layout.least_quantum() + std::max(biased - 1, 0));
}

uint64_t encode_16_bits(FloatLayout layout, double value) {
  const uint64_t hidden = uint64_t{1} << (layout.digits - 1);
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const uint64_t infinity = 0x8000 - hidden;
  if (!std::isfinite(value)) return sign | infinity | (std::isnan(value) ? hidden / 2 : 0);
  if (value == 0) return sign;
  const int quantum = std::max(std::ilogb(value) + 1 - layout.digits, layout.least_quantum());
  const auto significand = static_cast<uint64_t>(std::ldexp(std::abs(value), -quantum));
  // The hidden digit carries into the exponent's field, which a subnormal leaves at 0.
  return sign | (((quantum - layout.least_quantum()) * hidden) + significand);
}

}  // namespace

Number Number::from_raw(Type type, Int128 raw) {
  if (type.is_float()) throw InternalError("a {} has no raw integer", to_string(type));
  if (type.is_bool()) return {type, raw != 0 ? 1 : 0, 0};
  const int unused = Type::kMostBits - type.bits;
  const UInt128 top = static_cast<UInt128>(raw) << unused;
  const Int128 wrapped =
      type.is_signed() ? static_cast<Int128>(top) >> unused : static_cast<Int128>(top >> unused);
  return {type, wrapped, 0};
}

Number Number::from_bits(Type type, uint64_t bits) {
  if (!type.is_float()) return from_raw(type, bits);
  if (type.bits == 16) return {type, 0, decode_16_bits(layout_of(type), bits)};
  if (type.bits == 32) return {type, 0, std::bit_cast<float>(static_cast<uint32_t>(bits))};
  return float64(std::bit_cast<double>(bits));
}

Number Number::lowest(Type type) {
  if (type.is_float()) return {type, 0, -layout_of(type).highest()};
  return from_raw(type, ~highest(type).raw_ & (type.is_signed() ? -1 : 0));
}

Number Number::highest(Type type) {
  if (type.is_float()) return {type, 0, layout_of(type).highest()};
  const UInt128 ones = ~UInt128{0} >> (Type::kMostBits - type.bits);
  return from_raw(type, static_cast<Int128>(type.is_signed() ? ones >> 1 : ones));
}

double Number::real() const {
  if (type_.is_float()) return real_;
  // Plain integers are most of what the interpreter converts, and this is many times faster.
  if (type_.fraction == 0 && type_.bits < 64)
    return static_cast<double>(static_cast<int64_t>(raw_));
  return fixed_to_float(*this, Type::float64());
}

uint64_t Number::bits() const {
  if (!type_.is_float()) return static_cast<uint64_t>(raw_);
  if (type_.bits == 16) return encode_16_bits(layout_of(type_), real_);
  if (type_.bits == 32) return std::bit_cast<uint32_t>(static_cast<float>(real_));
  return std::bit_cast<uint64_t>(real_);
}

Number Number::to(Type type) const {
  if (type.is_bool()) return boolean(type_.is_float() ? real_ != 0 : raw_ != 0);
  if (type.is_float()) {
    return {type, 0, type_.is_float() ? round_to(type, real_) : fixed_to_float(*this, type)};
  }
  return type_.is_float() ? float_to_fixed(real_, type) : fixed_to_fixed(*this, type);
}

}  // namespace strop
