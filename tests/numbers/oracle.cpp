#include "tests/numbers/oracle.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>

namespace strop {
namespace {

static_assert(std::numeric_limits<Exact>::digits >= 64);

constexpr Exact kInfinity = std::numeric_limits<Exact>::infinity();

Exact power(int exponent) { return std::ldexp(1.0L, exponent); }

Exact float16_value(uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto digits = static_cast<Exact>(bits & 1023);
  Exact magnitude = exponent == 0 ? digits * power(-24) : (1024 + digits) * power(exponent - 25);
  if (exponent == 31) magnitude = digits == 0 ? kInfinity : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// By bisection among all the type's values, of which the positive ones are in the order of their
/// bits.
uint64_t nearest_16_bits(Type type, Exact value) {
  if (std::isnan(value)) return 0x7FFF;
  const uint64_t infinity = type == Type::float16() ? 0x7C00 : 0x7F80;
  const auto at = [&](uint64_t bits) {
    return bits == infinity ? power(type == Type::float16() ? 16 : 128) : value_of_bits(type, bits);
  };
  uint64_t below = 0;
  for (uint64_t step = 0x4000; step != 0; step /= 2) {
    if (below + step < infinity && at(below + step) <= std::abs(value)) below += step;
  }
  const Exact middle = (at(below) + at(below + 1)) / 2;
  const bool up = std::abs(value) > middle || (std::abs(value) == middle && below % 2 == 1);
  return (std::signbit(value) ? 0x8000 : 0) + below + (up ? 1 : 0);
}

/// For fixed point, the value must be a whole number of steps. It wraps at 64 bits.
uint64_t bits_of(Type type, Exact value) {
  if (type == Type::float32()) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type == Type::float64()) return std::bit_cast<uint64_t>(static_cast<double>(value));
  if (type.is_float()) return nearest_16_bits(type, value);
  const auto magnitude =
      static_cast<uint64_t>(std::fmod(std::abs(value) * power(type.fraction), power(64)));
  return value < 0 ? -magnitude : magnitude;
}

std::vector<Exact> landmarks() {
  std::vector<Exact> values{
      0,           0.3L,        1.75L,           2.5L,   100,      65504, 65520, 0x1.8p-24,
      0x1.8p-133L, 0x1.FFp127L, 0x1.FFFFFFp127L, 1e300L, kInfinity};
  for (const int exponent :
       {-150, -134, -126, -64, -25, -14, -10, -1, 0, 6, 7, 8, 13, 15, 24, 31, 32, 53, 62, 63, 64}) {
    values.push_back(power(exponent));
    for (const int digits : {8, 11, 24, 53}) {
      values.push_back(power(exponent) + power(exponent - digits));
      values.push_back(power(exponent) + (3 * power(exponent - digits)));
    }
  }
  return values;
}

}  // namespace

Type type_of(const std::string& name) { return parse_type(name).value(); }

Exact value_of_bits(Type type, uint64_t bits) {
  if (type == Type::float16()) return float16_value(bits);
  if (type == Type::bfloat16()) return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  if (type == Type::float32()) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == Type::float64()) return std::bit_cast<double>(bits);
  Exact raw = std::fmod(static_cast<Exact>(bits), power(type.bits));
  if (type.is_signed() && raw >= power(type.bits - 1)) raw -= power(type.bits);
  return raw * power(-type.fraction);
}

Exact expected_cast(Type from, Type to, Exact value) {
  if (to.is_bool()) return value != 0 ? 1 : 0;
  if (to.is_fixed()) {
    Exact raw = std::isnan(value) ? 0 : value * power(to.fraction);
    const Exact end = power(to.is_signed() ? to.bits - 1 : to.bits);
    raw = from.is_float() ? std::clamp(std::trunc(raw), to.is_signed() ? -end : 0, end - 1)
                          : std::floor(raw);
    value = raw * power(-to.fraction);
  }
  return value_of_bits(to, bits_of(to, value));
}

Exact element_of(const Array& array, int64_t offset) {
  const Type type = array.type();
  uint64_t bits = 0;
  std::memcpy(&bits, array.data() + (offset * type.bytes()), type.bytes());
  return value_of_bits(type.is_float() ? type : Type{type.kind, 8 * type.bytes(), type.fraction},
                       bits);
}

Array array_of_bits(Type type, const std::vector<uint64_t>& bits) {
  Array array(type, {std::ssize(bits)});
  for (size_t i = 0; i < bits.size(); ++i) {
    std::memcpy(array.data() + (i * type.bytes()), &bits[i], type.bytes());
  }
  return array;
}

Array array_of(const std::string& type, const std::vector<Exact>& values) {
  std::vector<uint64_t> bits(values.size());
  std::ranges::transform(values, bits.begin(),
                         [&](Exact value) { return bits_of(type_of(type), value); });
  return array_of_bits(type_of(type), bits);
}

std::vector<uint64_t> edge_bits(Type type) {
  std::set<uint64_t> distinct{0, 1};
  for (const Exact magnitude : type.is_bool() ? std::vector<Exact>{} : landmarks()) {
    for (const Exact value : {magnitude, -magnitude}) {
      // The neighbours of the ends are NaNs, or have spare bits that must be ignored.
      const uint64_t bits = bits_of(type, expected_cast(Type::float64(), type, value));
      distinct.insert({bits - 1, bits, bits + 1});
    }
  }
  std::vector<uint64_t> bits(distinct.begin(), distinct.end());
  bits.resize((bits.size() + 63) / 64 * 64);
  return bits;
}

bool same(Exact a, Exact b) {
  return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

}  // namespace strop
