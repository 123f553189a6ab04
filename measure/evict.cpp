#include "measure/evict.h"

#include <cstdint>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace strop {
namespace {

#if defined(__x86_64__)

bool has_clflushopt() {
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) != 0 &&
         (features & bit_CLFLUSHOPT) != 0;
}

uintptr_t line_bytes() { return 64; }

void start_evicting(uintptr_t line) {
  static const bool overlaps = has_clflushopt();  // The older instruction may wait for each line.
  if (overlaps) {
    asm volatile("clflushopt (%0)" : : "r"(line) : "memory");
  } else {
    asm volatile("clflush (%0)" : : "r"(line) : "memory");
  }
}

void await_evictions() { asm volatile("mfence" : : : "memory"); }

#else

/// The shortest of any cache.
uintptr_t line_bytes() {
  uint64_t cache_type = 0;
  asm("mrs %0, ctr_el0" : "=r"(cache_type));
  return uintptr_t{4} << ((cache_type >> 16U) & 15U);
}

void start_evicting(uintptr_t line) { asm volatile("dc civac, %0" : : "r"(line) : "memory"); }

void await_evictions() { asm volatile("dsb sy" : : : "memory"); }

#endif

}  // namespace

void evict(std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  const uintptr_t step = line_bytes();
  const auto begin = reinterpret_cast<uintptr_t>(bytes.data());
  for (uintptr_t line = begin / step * step; line < begin + bytes.size(); line += step) {
    start_evicting(line);
  }
  await_evictions();
}

}  // namespace strop
