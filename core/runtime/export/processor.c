// Lets an exported library refuse a processor that would fault on its kernels.

#include <stdatomic.h>
#include <stdbool.h>

#if defined(__x86_64__)
#include <cpuid.h>

struct Registers {
  unsigned eax, ebx, ecx, edx;
};

/// All zeros if the processor has no such leaf.
static struct Registers read_cpuid(unsigned leaf) {
  struct Registers values = {0};
  __get_cpuid_count(leaf, 0, &values.eax, &values.ebx, &values.ecx, &values.edx);
  return values;
}

/// Which register files the operating system preserves across a context switch.
static unsigned saved_registers(void) {
  unsigned low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/// Kernels of each width may use the whole of the matching level: x86-64-v3 or x86-64-v4.
static int detect_vector_bytes(void) {
  enum { kYmmState = 0x06, kZmmState = 0xE6 };
  const unsigned extended = read_cpuid(7).ebx;
  const bool v3 = has_all(read_cpuid(1).ecx, bit_SSE4_2 | bit_POPCNT | bit_OSXSAVE | bit_AVX |
                                                 bit_FMA | bit_F16C | bit_MOVBE) &&
                  has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2) &&
                  has_all(read_cpuid(0x80000001).ecx, bit_LZCNT) &&
                  has_all(saved_registers(), kYmmState);
  if (!v3) return 16;
  const bool v4 =
      has_all(extended, bit_AVX512F | bit_AVX512CD | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) &&
      has_all(saved_registers(), kZmmState);
  return v4 ? 64 : 32;
}
#else
static int detect_vector_bytes(void) { return 16; }
#endif

/// The `Isa::vector_bytes` of the widest instruction set that this processor runs.
int strop_vector_bytes(void) {
  static atomic_int known;  // A hypervisor takes microseconds to answer `cpuid`.
  int bytes = atomic_load_explicit(&known, memory_order_relaxed);
  if (bytes == 0) {
    bytes = detect_vector_bytes();
    atomic_store_explicit(&known, bytes, memory_order_relaxed);
  }
  return bytes;
}
