#include "core/target/target.h"

#include <array>
#include <charconv>
#include <vector>

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/extensions.h"
#include "core/target/host.h"

namespace strop {
namespace {

constexpr std::string_view kX86 = "x86_64-unknown-linux-gnu";
constexpr std::string_view kArm = "aarch64-unknown-linux-gnu";

constexpr Type kInt8{Type::Kind::Int, 8};
constexpr Type kUInt8{Type::Kind::UInt, 8};
constexpr Type kInt16{Type::Kind::Int, 16};
constexpr Type kBFloat16 = Type::bfloat16();

// None saturates, which rules out `pmaddubsw`.
constexpr auto kAvx512Dots = std::to_array<DotInstruction>({
    {"llvm.x86.avx512.vpdpbusd.512", 64, kUInt8, kInt8, true, kAvx512Vnni},
    {"llvm.x86.avx512.vpdpwssd.512", 64, kInt16, kInt16, true, kAvx512Vnni},
    {"llvm.x86.avx512.pmaddw.d.512", 64, kInt16, kInt16},
    {"llvm.x86.avx512bf16.dpbf16ps.512", 64, kBFloat16, kBFloat16, true, kAvx512Bf16},
});
constexpr auto kAvx2Dots = std::to_array<DotInstruction>({
    {"llvm.x86.avx512.vpdpbusd.256", 32, kUInt8, kInt8, true, kAvxVnni},
    {"llvm.x86.avx512.vpdpwssd.256", 32, kInt16, kInt16, true, kAvxVnni},
    {"llvm.x86.avx2.pmadd.wd", 32, kInt16, kInt16},
});
constexpr auto kSse2Dots = std::to_array<DotInstruction>({
    {"llvm.x86.sse2.pmadd.wd", 16, kInt16, kInt16},
});
constexpr auto kNeonDots = std::to_array<DotInstruction>({
    {"llvm.aarch64.neon.sdot", 16, kInt8, kInt8, true, kNeonDot},
    {"llvm.aarch64.neon.udot", 16, kUInt8, kUInt8, true, kNeonDot},
});

constexpr std::array kIsas{
    Isa{"avx512", kX86, "x86-64-v4", 64, 32, true, Masking::Full, true, kAvx512Dots},
    Isa{"avx2", kX86, "x86-64-v3", 32, 16, true, Masking::Loads, true, kAvx2Dots},
    Isa{"sse2", kX86, "x86-64", 16, 16, false, Masking::None, false, kSse2Dots},
    Isa{"neon", kArm, "generic", 16, 32, true, Masking::None, true, kNeonDots},
};

/// The instruction set with each choice of its extensions, and first with none.
std::vector<Isa> with_any_extensions(const Isa& isa) {
  std::vector choices{isa};
  for (const Extension& extension : possible_extensions(isa)) {
    for (Isa extended : std::vector(choices)) {
      extended.extensions |= extension.bit;
      choices.push_back(extended);
    }
  }
  return choices;
}

/// The number that follows `prefix`, if the name is just those two.
std::optional<int> number_after(std::string_view prefix, std::string_view name) {
  if (!name.starts_with(prefix)) return std::nullopt;
  int number = 0;
  const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), number);
  if (error != std::errc() || end != name.end() || number < 0) return std::nullopt;
  return number;
}

std::optional<Gpu> parse_gpu(std::string_view name) {
  constexpr int kTypicalArchitecture = 80;
  if (const auto architecture = number_after("cuda:sm_", name)) return cuda_gpu(*architecture);
  for (auto [api, gpu] : {std::pair("cuda", cuda_gpu(kTypicalArchitecture)), {"opencl", Gpu{}}}) {
    const std::optional<int> ordinal = name == api ? 0 : number_after(std::string(api) + ":", name);
    if (!ordinal) continue;
    gpu.ordinal = *ordinal;
    return gpu;
  }
  return std::nullopt;
}

}  // namespace

std::string Target::name() const {
  if (gpu)
    return gpu->api == GpuApi::Cuda ? fmt::format("cuda:sm_{}", gpu->architecture) : "opencl";
  std::string text = fmt::format("cpu:{}", isa.name);
  for (const Extension& each : enabled_extensions(isa)) text += fmt::format("+{}", each.name);
  return text;
}

std::span<const Isa> all_isas() { return kIsas; }

Target parse_target(std::string_view name, int threads) {
  if (threads < 1) throw InputError("a kernel needs at least 1 thread, not {}", threads);
  if (const std::optional<Gpu> gpu = parse_gpu(name)) {
    Target target = parse_target("cpu", 1);
    target.gpu = gpu;
    return target;
  }
  std::vector<std::string> choices{"cpu"};
  for (const Isa& isa : kIsas) {
    if (name == "cpu" && host_runs(isa)) return {with_host_extensions(isa), host_caches(), threads};
    for (const Isa& extended : with_any_extensions(isa)) {
      choices.push_back(Target{extended}.name());
      if (name == choices.back()) return {extended, host_caches(), threads};
    }
  }
  choices.insert(choices.end(), {"cuda", "cuda:ORDINAL", "cuda:sm_90", "opencl", "opencl:ORDINAL"});
  throw InputError("the target `{}` is not supported: the choices are {}", name,
                   quoted_list(choices));
}

}  // namespace strop
