#include "core/target/target.h"

#include <array>
#include <vector>

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/host.h"

namespace strop {
namespace {

constexpr std::string_view kX86 = "x86_64-unknown-linux-gnu";
constexpr std::string_view kArm = "aarch64-unknown-linux-gnu";

constexpr std::array kIsas{
    Isa{"avx512", kX86, "x86-64-v4", 64, 32, true, Masking::Full, true},
    Isa{"avx2", kX86, "x86-64-v3", 32, 16, true, Masking::Loads, true},
    Isa{"sse2", kX86, "x86-64", 16, 16, false, Masking::None, false},
    Isa{"neon", kArm, "generic", 16, 32, true, Masking::None, true},
};

}  // namespace

std::span<const Isa> all_isas() { return kIsas; }

Target parse_target(std::string_view name, int threads) {
  if (threads < 1) throw InputError("a kernel needs at least 1 thread, not {}", threads);
  std::vector<std::string> choices{"cpu"};
  for (const Isa& isa : kIsas) {
    const Target target{isa, host_caches(), threads};
    if (name == target.name() || (name == "cpu" && host_runs(isa))) return target;
    choices.push_back(target.name());
  }
  throw InputError("the target `{}` is not supported: the choices are {}", name,
                   quoted_list(choices));
}

}  // namespace strop
