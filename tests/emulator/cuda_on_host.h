// CUDA's keywords and built-ins for the host, and the calls that the sanitizers put in. It goes in
// front of each source that the emulator compiles, so it includes no system header.
#pragma once

#include "tests/emulator/machine.h"

#define __CUDACC__ 1
#define __global__
#define __device__
#define __shared__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)

#define EMULATED_EXPORT extern "C" __attribute__((visibility("default")))
/// The emulator's own work, whose accesses are not the kernel's.
#define EMULATED_UNCHECKED __attribute__((disable_sanitizer_instrumentation))

namespace strop::emulator {

inline Machine* machine;

template <typename To, typename From>
EMULATED_UNCHECKED To bits_as(From value) {
  To result{};
  __builtin_memcpy(&result, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return result;
}

/// What `"=r"` is in an `asm` statement. An output that is not `+` starts as poison.
struct Constraint {
  template <typename T>
  EMULATED_UNCHECKED Operand operator()(const T& value) const {
    const bool is_output = text[0] == '=' || text[0] == '+';
    return {text[0] == '=' ? ~0ULL : bits_as<unsigned long long>(value),
            is_output ? const_cast<T*>(&value) : nullptr, sizeof(T)};
  }

  const char* text;
};

/// Braces evaluate its arguments in order.
struct Call {
  template <typename... Parameters>
  Call(void (*kernel)(Parameters...), Parameters... values) {
    kernel(values...);
  }
};

template <typename... Parameters>
EMULATED_UNCHECKED void call(void (*kernel)(Parameters...), void** parameters) {
  Call{kernel, *static_cast<Parameters*>(*parameters++)...};
}

EMULATED_UNCHECKED inline Dim3 read(Dim3 Machine::* variable) { return machine->*variable; }

/// How UndefinedBehaviorSanitizer's reports begin.
struct Location {
  const char* file;
  unsigned line;
};

}  // namespace strop::emulator

#define EMULATED_ENTRY(kernel)                                     \
  EMULATED_EXPORT EMULATED_UNCHECKED void emulated_entry_##kernel( \
      strop::emulator::Machine* machine, void** parameters) {      \
    strop::emulator::machine = machine;                            \
    strop::emulator::call(kernel, parameters);                     \
  }

// The linker puts a library's constants between these two.
extern "C" const char __ehdr_start[], _etext[];
EMULATED_EXPORT const char* const emulated_constants[] = {__ehdr_start, _etext};

/// Aligned to the 16 bytes that CUDA promises. The source's own declaration takes this name.
asm(".comm emulated_shared_memory, 232448, 16");
static_assert(strop::emulator::kMostSharedBytes == 232448);

EMULATED_UNCHECKED inline strop::emulator::Constraint operator""_operand(const char* text,
                                                                         __SIZE_TYPE__) {
  return {text};
}

template <typename... Operands>
EMULATED_UNCHECKED void emulated_asm(const char* text, Operands... operands) {
  const strop::emulator::Operand all[] = {operands..., {}};
  strop::emulator::machine->execute(text, all, sizeof...(Operands));
}

// CUDA's built-ins.

#define threadIdx strop::emulator::read(&strop::emulator::Machine::thread_index)
#define blockIdx strop::emulator::read(&strop::emulator::Machine::block_index)

EMULATED_UNCHECKED inline void __syncthreads(int line = __builtin_LINE()) {
  strop::emulator::machine->barrier(line);
}

template <typename T>
EMULATED_UNCHECKED T __shfl_xor_sync(unsigned members, T value, int lane_mask) {
  auto bits = strop::emulator::bits_as<unsigned long long>(value);
  for (unsigned *word = reinterpret_cast<unsigned*>(&bits), *end = word + ((sizeof(T) + 3) / 4);
       word != end; ++word) {
    emulated_asm("shfl.sync.bfly.b32 %0, %0, %1, 31, %2;", "+r"_operand(*word),
                 "r"_operand(lane_mask), "r"_operand(members));
  }
  return strop::emulator::bits_as<T>(bits);
}

inline __SIZE_TYPE__ __cvta_generic_to_shared(const void* address) {
  extern char start[] asm("emulated_shared_memory");
  return static_cast<const char*>(address) - start;
}

EMULATED_UNCHECKED inline __SIZE_TYPE__ __cvta_generic_to_global(const void* address) {
  return reinterpret_cast<__SIZE_TYPE__>(address);
}

inline float __double2float_rn(double value) { return static_cast<float>(value); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }

EMULATED_UNCHECKED inline void* emulated_memcpy(void* to, const void* from, __SIZE_TYPE__ bytes) {
  strop::emulator::machine->access(from, bytes, false);
  strop::emulator::machine->access(to, bytes, true);
  return __builtin_memcpy(to, from, bytes);
}
#define memcpy emulated_memcpy

// clang-format off
#define EMULATED_UNARY(name) extern "C" { double name(double); float name##f(float); }
#define EMULATED_BINARY(name) extern "C" { double name(double, double); float name##f(float, float); }
EMULATED_UNARY(acos) EMULATED_UNARY(acosh) EMULATED_UNARY(asin) EMULATED_UNARY(asinh)
EMULATED_UNARY(atan) EMULATED_UNARY(atanh) EMULATED_UNARY(cbrt) EMULATED_UNARY(ceil)
EMULATED_UNARY(cos) EMULATED_UNARY(cosh) EMULATED_UNARY(erf) EMULATED_UNARY(erfc)
EMULATED_UNARY(exp) EMULATED_UNARY(exp10) EMULATED_UNARY(exp2) EMULATED_UNARY(expm1)
EMULATED_UNARY(fabs) EMULATED_UNARY(floor) EMULATED_UNARY(lgamma) EMULATED_UNARY(log)
EMULATED_UNARY(log10) EMULATED_UNARY(log1p) EMULATED_UNARY(log2) EMULATED_UNARY(logb)
EMULATED_UNARY(nearbyint) EMULATED_UNARY(rint) EMULATED_UNARY(round) EMULATED_UNARY(sin)
EMULATED_UNARY(sinh) EMULATED_UNARY(sqrt) EMULATED_UNARY(tan) EMULATED_UNARY(tanh)
EMULATED_UNARY(tgamma) EMULATED_UNARY(trunc)
EMULATED_BINARY(atan2) EMULATED_BINARY(copysign) EMULATED_BINARY(fdim) EMULATED_BINARY(fmax)
EMULATED_BINARY(fmin) EMULATED_BINARY(fmod) EMULATED_BINARY(hypot) EMULATED_BINARY(nextafter)
EMULATED_BINARY(pow) EMULATED_BINARY(remainder)
extern "C" { double fma(double, double, double); float fmaf(float, float, float); }
// clang-format on
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }

// What the sanitizers call.

#define EMULATED_HOOK extern "C" EMULATED_UNCHECKED __attribute__((visibility("hidden")))

#define EMULATED_ACCESS(name, bytes, writes)                  \
  EMULATED_HOOK void __tsan_##name##bytes(void* address) {    \
    strop::emulator::machine->access(address, bytes, writes); \
  }
#define EMULATED_ACCESSES(bytes)                \
  EMULATED_ACCESS(read, bytes, false)           \
  EMULATED_ACCESS(write, bytes, true)           \
  EMULATED_ACCESS(unaligned_read, bytes, false) \
  EMULATED_ACCESS(unaligned_write, bytes, true)
EMULATED_ACCESSES(1)
EMULATED_ACCESSES(2)
EMULATED_ACCESSES(4)
EMULATED_ACCESSES(8)
EMULATED_ACCESSES(16)

EMULATED_HOOK void __tsan_init() {}

/// The assignment of a struct, which at a vector's size is a single move on a GPU. Or else the
/// poisoning of a local array, from a constant.
EMULATED_HOOK void* __tsan_memcpy(void* to, const void* from, __SIZE_TYPE__ bytes) {
  const auto addresses = __cvta_generic_to_global(to) | __cvta_generic_to_global(from);
  const bool is_constant = from >= __ehdr_start && from < _etext;
  if (!is_constant && 16 % bytes == 0 && addresses % bytes != 0) {
    strop::emulator::machine->trap("a misaligned move of a vector", 0);
  }
  return emulated_memcpy(to, from, bytes);
}

EMULATED_HOOK void* __tsan_memset(void* to, int value, __SIZE_TYPE__ bytes) {
  strop::emulator::machine->access(to, bytes, true);
  return __builtin_memset(to, value, bytes);
}

#define EMULATED_TRAP(name, what)                                                 \
  EMULATED_HOOK void __ubsan_handle_##name(const strop::emulator::Location* at) { \
    strop::emulator::machine->trap(what, at->line);                               \
  }
EMULATED_TRAP(type_mismatch_v1, "a misaligned access")
EMULATED_TRAP(out_of_bounds, "a subscript outside its array")
EMULATED_TRAP(float_cast_overflow, "a conversion out of range")
EMULATED_TRAP(shift_out_of_bounds, "a shift out of range")
EMULATED_TRAP(divrem_overflow, "a division by zero, or one that overflows")
EMULATED_TRAP(add_overflow, "a signed overflow")
EMULATED_TRAP(sub_overflow, "a signed overflow")
EMULATED_TRAP(mul_overflow, "a signed overflow")
EMULATED_TRAP(negate_overflow, "a signed overflow")
