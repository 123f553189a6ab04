#include "core/ir/builtin.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace strop {
namespace {

template <double (*function)(double)>
constexpr Builtin unary(std::string_view name) {
  return {name, 1, [](double x, double, double) { return function(x); }};
}

template <double (*function)(double, double)>
constexpr Builtin binary(std::string_view name) {
  return {name, 2, [](double x, double y, double) { return function(x, y); }};
}

double rsqrt(double x) { return 1 / std::sqrt(x); }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

/// As in NumPy: both zeros give +0, and a NaN stays one.
double sign(double x) {
  if (std::isnan(x)) return x;
  return x == 0 ? 0 : std::copysign(1, x);
}

/// Rounds to float32, and then to 10 bits of fraction, with halves away from zero.
double tf32(double x) {
  if (std::isnan(x)) return x;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(static_cast<float>(x)) + 0x1000) & ~0x1FFFU);
}

constexpr std::array kBuiltins{
    unary<::acos>("acos"),
    unary<::acosh>("acosh"),
    unary<::asin>("asin"),
    unary<::asinh>("asinh"),
    unary<::atan>("atan"),
    unary<::atanh>("atanh"),
    unary<::cbrt>("cbrt"),
    unary<::ceil>("ceil"),
    unary<::cos>("cos"),
    unary<::cosh>("cosh"),
    unary<::erf>("erf"),
    unary<::erfc>("erfc"),
    unary<::exp>("exp"),
    unary<::exp2>("exp2"),
    unary<::expm1>("expm1"),
    unary<::fabs>("fabs"),
    unary<::floor>("floor"),
    unary<::lgamma>("lgamma"),
    unary<::log>("log"),
    unary<::log10>("log10"),
    unary<::log1p>("log1p"),
    unary<::log2>("log2"),
    unary<::rint>("rint"),
    unary<::round>("round"),
    unary<::sin>("sin"),
    unary<::sinh>("sinh"),
    unary<::sqrt>("sqrt"),
    unary<::tan>("tan"),
    unary<::tanh>("tanh"),
    unary<::tgamma>("tgamma"),
    unary<::trunc>("trunc"),
    binary<::atan2>("atan2"),
    binary<::copysign>("copysign"),
    binary<::fdim>("fdim"),
    binary<::fmax>("fmax"),
    binary<::fmin>("fmin"),
    binary<::fmod>("fmod"),
    binary<::hypot>("hypot"),
    binary<::nextafter>("nextafter"),
    binary<::pow>("pow"),
    binary<::remainder>("remainder"),
    unary<::exp10>("exp10"),
    unary<rsqrt>("rsqrt"),
    unary<sigmoid>("sigmoid"),
    unary<sign>("sign"),
    unary<tf32>("tf32"),
    Builtin{"fma", 3, ::fma},
};

}  // namespace

std::span<const Builtin> builtins() { return kBuiltins; }

const Builtin* find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &Builtin::name);
  return found == kBuiltins.end() ? nullptr : found;
}

}  // namespace strop
