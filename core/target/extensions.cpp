#include "core/target/extensions.h"

#include <sys/auxv.h>

#include <algorithm>
#include <array>
#include <iterator>

namespace strop {
namespace {

// Without `fast-dpwssd`, LLVM takes that instruction apart to shorten a chain of dependences, which
// a register tile hides anyway.
constexpr std::array kExtensions{
    Extension{"avx512", "vnni", "+avx512vnni,+fast-dpwssd", kAvx512Vnni},
    Extension{"avx512", "bf16", "+avx512bf16", kAvx512Bf16, false},  // It flushes subnormals.
    Extension{"avx2", "vnni", "+avxvnni,+fast-dpwssd", kAvxVnni},
    Extension{"neon", "dot", "+dotprod", kNeonDot},
};

}  // namespace

std::vector<Extension> possible_extensions(const Isa& isa) {
  std::vector<Extension> found;
  std::ranges::copy_if(kExtensions, std::back_inserter(found),
                       [&](const Extension& each) { return each.isa == isa.name; });
  return found;
}

std::vector<Extension> enabled_extensions(const Isa& isa) {
  std::vector<Extension> found = possible_extensions(isa);
  std::erase_if(found, [&](const Extension& each) { return (isa.extensions & each.bit) == 0; });
  return found;
}

unsigned host_extensions() {
#if defined(__x86_64__)
  return (__builtin_cpu_supports("avxvnni") ? kAvxVnni : 0) |
         (__builtin_cpu_supports("avx512vnni") ? kAvx512Vnni : 0) |
         (__builtin_cpu_supports("avx512bf16") ? kAvx512Bf16 : 0);
#else
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0 ? kNeonDot : 0;
#endif
}

Isa with_host_extensions(Isa isa) {
  for (const Extension& each : possible_extensions(isa)) {
    if (each.usual) isa.extensions |= each.bit & host_extensions();
  }
  return isa;
}

}  // namespace strop
