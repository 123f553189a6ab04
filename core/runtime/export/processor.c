// Tells an exported library which of its kernels this processor runs.

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "../extensions.h"

#if defined(__x86_64__)
#include <cpuid.h>

struct Registers {
  unsigned eax, ebx, ecx, edx;
};

/// All zeros if the processor has no such leaf.
static struct Registers read_cpuid(unsigned leaf, unsigned subleaf) {
  struct Registers values = {0};
  __get_cpuid_count(leaf, subleaf, &values.eax, &values.ebx, &values.ecx, &values.edx);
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
  const unsigned extended = read_cpuid(7, 0).ebx;
  const bool v3 = has_all(read_cpuid(1, 0).ecx, bit_SSE4_2 | bit_POPCNT | bit_OSXSAVE | bit_AVX |
                                                    bit_FMA | bit_F16C | bit_MOVBE) &&
                  has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2) &&
                  has_all(read_cpuid(0x80000001, 0).ecx, bit_LZCNT) &&
                  has_all(saved_registers(), kYmmState);
  if (!v3) return 16;
  const bool v4 =
      has_all(extended, bit_AVX512F | bit_AVX512CD | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) &&
      has_all(saved_registers(), kZmmState);
  return v4 ? 64 : 32;
}

static int detect_extensions(void) {
  const struct Registers first = read_cpuid(7, 0);
  const unsigned second = first.eax >= 1 ? read_cpuid(7, 1).eax : 0;
  return (has_all(second, bit_AVXVNNI) ? STROP_AVX_VNNI : 0) |
         (has_all(first.ecx, bit_AVX512VNNI) ? STROP_AVX512_VNNI : 0) |
         (has_all(second, bit_AVX512BF16) ? STROP_AVX512_BF16 : 0);
}
#else
#include <sys/auxv.h>

static int detect_vector_bytes(void) { return 16; }

static int detect_extensions(void) {
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0 ? STROP_NEON_DOT : 0;
}
#endif

struct Abilities {
  int vector_bytes;
  int extensions;
};

/// What STROP_MAX_ISA allows, which is a target's name such as `avx2` or `cpu:avx512+vnni`. Any
/// other text allows everything.
static struct Abilities allowed(void) {
  static const struct {
    char name[8];
    int vector_bytes;
  } kSets[] = {{"avx512", 64}, {"avx2", 32}, {"sse2", 16}, {"neon", 16}};
  const char* text = getenv("STROP_MAX_ISA");
  if (text != NULL && strncmp(text, "cpu:", 4) == 0) text += 4;
  for (size_t i = 0; text != NULL && i < sizeof kSets / sizeof *kSets; ++i) {
    const size_t length = strlen(kSets[i].name);
    if (strcspn(text, "+") != length || strncmp(text, kSets[i].name, length) != 0) continue;
    const int extensions = (strstr(text, "+vnni") ? STROP_AVX_VNNI | STROP_AVX512_VNNI : 0) |
                           (strstr(text, "+bf16") ? STROP_AVX512_BF16 : 0) |
                           (strstr(text, "+dot") ? STROP_NEON_DOT : 0);
    return (struct Abilities){kSets[i].vector_bytes, extensions};
  }
  return (struct Abilities){.vector_bytes = 64, .extensions = ~0};
}

/// Decided once, as packed weights suit one choice, and a hypervisor is slow to answer `cpuid`.
static struct Abilities abilities(void) {
  enum { kShift = 8 };
  static atomic_int known;
  int both = atomic_load_explicit(&known, memory_order_relaxed);
  if (both == 0) {
    const struct Abilities most = allowed();
    const int vector_bytes = detect_vector_bytes();
    both = (vector_bytes < most.vector_bytes ? vector_bytes : most.vector_bytes) << kShift |
           (detect_extensions() & most.extensions);
    atomic_store_explicit(&known, both, memory_order_relaxed);
  }
  return (struct Abilities){both >> kShift, both & ((1 << kShift) - 1)};
}

/// A call from another constructor may come earlier, and decides then.
__attribute__((constructor)) static void decide_at_load(void) { abilities(); }

/// Whether this processor runs an `Isa` of these `vector_bytes` and `extensions`.
int strop_processor_runs(int vector_bytes, int extensions) {
  const struct Abilities own = abilities();
  return own.vector_bytes >= vector_bytes && (own.extensions & extensions) == extensions;
}
