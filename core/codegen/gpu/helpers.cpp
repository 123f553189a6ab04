#include "core/codegen/gpu/helpers.h"

#include <array>

namespace strop::gpu_source {
namespace {

// Signed overflow is undefined in C, and what is narrower than an int is computed as a signed one.
// So whatever may wrap goes through $U.
constexpr auto kCommon = std::to_array<Helper>({
    {"add", "$define $T $self($T a, $T b) { return ($T)(($U)a + ($U)b); }"},
    {"subtract", "$define $T $self($T a, $T b) { return ($T)(($U)a - ($U)b); }"},
    {"multiply", "$define $T $self($T a, $T b) { return ($T)(($U)a * ($U)b); }"},
    {"negate", "$define $T $self($T x) { return ($T)(0 - ($U)x); }"},
    {"min", "$define $T $self($T a, $T b) { return a < b ? a : b; }"},
    {"max", "$define $T $self($T a, $T b) { return a > b ? a : b; }"},
    {"div", "$define $T $self($T a, $T b) { return b == 0 ? 0 : a / b; }"},
    {"mod", "$define $T $self($T a, $T b) { return b == 0 ? 0 : a % b; }"},
    {"floor_div", R"($define $T $self($T a, $T b) {
  if (b == 0) return 0;
  if (b == -1) return ($T)(0 - ($U)a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
})"},
    {"floor_mod", R"($define $T $self($T a, $T b) {
  if (b == 0 || b == -1) return 0;
  const $T rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
})"},

    {"minimum", "$define $T $self($T a, $T b) { return a != a || a < b ? a : b; }"},
    {"maximum", "$define $T $self($T a, $T b) { return a != a || a > b ? a : b; }"},
    {"modulo", R"($define $T $self($T a, $T b) {
  const $T rest = fmod$f(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
})"},
    {"sign", "$define $T $self($T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x; }"},
    {"sigmoid", R"($define $T $self($T x) {
  const $T small = exp$f(-fabs$f(x));
  return (x < 0 ? small : 1) / (small + 1);
})"},
    {"tf32", R"(// As cvt.rna.tf32.f32, which would turn some NaNs into infinities.
$define $T $self($T x) {
  return $to_float(x != x ? 0x7fffe000u : ($to_bits((float)x) + 0x1000u) & 0xffffe000u);
})"},

    {"saturate", R"($define $T $self($R x) {
  if (x >= ($R)$highest) return $highest;
  if (x > ($R)$lowest) return ($T)x;
  return x == x ? $lowest : 0;
})"},
    {"leading_digits",
     R"(// x * unit, cut to that many digits, of which the last is set if any are lost.
$define $R $self($T x, int digits, $R unit) {
  $U magnitude = x > 0 ? ($U)x : 0 - ($U)x;
  for (; (magnitude >> digits) != 0; unit *= 2) magnitude = (magnitude >> 1) | (magnitude & 1);
  const $R result = ($R)($ulong)magnitude * unit;
  return x > 0 ? result : 0 - result;
})"},
    {"round_to_odd", R"(// Toward zero, with the last digit set if any are lost.
$define float $self(double x) {
  const float nearest = (float)x;
  const unsigned truncated = $to_bits(nearest) - (fabs((double)nearest) > fabs(x));
  return $to_float(truncated | ((double)nearest != x));
})"},
    {"widen_bfloat16",
     "$define float $self(unsigned short bits) { return $to_float((unsigned)bits << 16); }"},
    {"round_to_bfloat16", R"($define unsigned short $self(float x) {
  const unsigned bits = $to_bits(x);
  return x != x ? (bits >> 16) | 0x40 : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
})"},

    {"fault", R"($define int $self($status) {
  *status = 6;  // STROP_OUT_OF_RANGE
  return 0;
})"},
});

constexpr auto kOpenCl = std::to_array<Helper>({
    {"widen_float16",
     "$define float $self(unsigned short bits) { return vload_half(0, (const half*)&bits); }"},
    {"round_to_float16", R"($define unsigned short $self(float x) {
  unsigned short bits;
  vstore_half_rte(x, 0, (half*)&bits);
  return bits;
})"},
});

}  // namespace

std::span<const Helper> common_helpers() { return kCommon; }
std::span<const Helper> opencl_helpers() { return kOpenCl; }

}  // namespace strop::gpu_source
