// An integer of 128 bits as a `ulong2`, whose `x` is the low word. Only $H has a sign.
// Bits cross between words by `mul_hi` and `hadd`, since Oclgrind cannot run what LLVM makes of two
// shifts, and takes a comparison of elements for 255.
#include <array>

#include "core/codegen/gpu/helpers.h"

namespace strop::gpu_source {
namespace {

constexpr auto kPairs = std::to_array<Helper>({
    {"widen", "$define $T $self($R x) { return ($T)(($ulong)x, x < 0 ? ~0uL : 0uL); }"},
    {"low_word", "$define $ulong $self($T x) { return x.x; }"},
    {"shift_left", R"($define $T $self($T x, int places) {
  if (places >= 64) return ($T)(0uL, x.x << (places - 64));
  return ($T)(x.x << places, (x.y << places) | mul_hi(x.x, 1uL << places));
})"},
    {"shift_right", R"($define $T $self($T x, int places) {
  const $H high = ($H)x.y;
  if (places >= 64) return ($T)(($ulong)(high >> (places - 64)), high < 0 ? ~0uL : 0uL);
  return ($T)(mul_hi(x.x, 1uL << (64 - places)) | (x.y << (64 - places)), ($ulong)(high >> places));
})"},

    {"equal", "$define bool $self($T a, $T b) { return a.x == b.x && a.y == b.y; }"},
    {"not_equal", "$define bool $self($T a, $T b) { return !$equal(a, b); }"},
    {"less",
     "$define bool $self($T a, $T b) { return a.y != b.y ? ($H)a.y < ($H)b.y : a.x < b.x; }"},
    {"less_equal", "$define bool $self($T a, $T b) { return !$less(b, a); }"},
    {"min", "$define $T $self($T a, $T b) { return $less(a, b) ? a : b; }"},
    {"max", "$define $T $self($T a, $T b) { return $less(b, a) ? a : b; }"},

    {"add", R"($define $T $self($T a, $T b) {
  return ($T)(a.x + b.x, a.y + b.y + (hadd(a.x, b.x) >> 63));
})"},
    {"subtract",
     "$define $T $self($T a, $T b) { return ($T)(a.x - b.x, a.y - b.y - (hadd(~a.x, b.x) >> 63)); "
     "}"},
    {"negate", "$define $T $self($T x) { return $subtract(($T)0, x); }"},
    {"magnitude", "$define $T $self($T x) { return ($H)x.y < 0 ? $negate(x) : x; }"},
    {"multiply", R"($define $T $self($T a, $T b) {
  return ($T)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);
})"},
    {"floor_div", R"(// The dividend moves into `rest` bit by bit, and the quotient takes its place.
$define $T $self($T a, $T b) {
  if ($equal(b, ($T)0)) return b;
  const $T divisor = $magnitude(b);
  $T quotient = $magnitude(a);
  $T rest = ($T)0;
  for (int bit = 0; bit < 128; ++bit) {
    rest = $shift_left(rest, 1);
    rest.x |= mul_hi(quotient.y, 2uL);
    quotient = $shift_left(quotient, 1);
    if (rest.y != divisor.y ? rest.y < divisor.y : rest.x < divisor.x) continue;
    rest = $subtract(rest, divisor);
    quotient.x |= 1;
  }
  if (($H)(a.y ^ b.y) >= 0) return quotient;
  return $equal(rest, ($T)0) ? $negate(quotient) : ~quotient;
})"},
    {"floor_mod", R"($define $T $self($T a, $T b) {
  return $equal(b, ($T)0) ? b : $subtract(a, $multiply($floor_div(a, b), b));
})"},

    {"saturate", R"($define $T $self($R x) {
  const $T lowest = $lowest;
  const $T highest = $highest;
  if (x != x) return ($T)0;
  if (x >= ($R)($H)highest.y * 0x1p64) return highest;
  if (x <= ($R)($H)lowest.y * 0x1p64) return lowest;
  const $ulong high = ($ulong)(fabs(x) * 0x1p-64);
  const $T whole = ($T)(($ulong)(fabs(x) - ($R)high * 0x1p64), high);
  return x < 0 ? $negate(whole) : whole;
})"},
    {"leading_digits",
     R"(// x * unit, cut to that many digits, of which the last is set if any are lost.
$define $R $self($T x, int digits, $R unit) {
  $T rest = $magnitude(x);
  for (; rest.y != 0 || (rest.x >> (digits - 1)) > 1; unit *= 2) {
    rest = ($T)((rest.y << 63) | mul_hi(rest.x, 1uL << 63) | (rest.x & 1), rest.y >> 1);
  }
  const $R result = ($R)rest.x * unit;
  return ($H)x.y < 0 ? -result : result;
})"},
});

}  // namespace

std::span<const Helper> pair_helpers() { return kPairs; }

}  // namespace strop::gpu_source
