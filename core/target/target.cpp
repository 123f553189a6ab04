#include "core/target/target.h"

#include <array>
#include <charconv>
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
  if (!gpu) return "cpu:" + std::string(isa.name);
  return gpu->api == GpuApi::Cuda ? fmt::format("cuda:sm_{}", gpu->architecture) : "opencl";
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
    const Target target{isa, host_caches(), threads};
    if (name == target.name() || (name == "cpu" && host_runs(isa))) return target;
    choices.push_back(target.name());
  }
  choices.insert(choices.end(), {"cuda", "cuda:ORDINAL", "cuda:sm_90", "opencl", "opencl:ORDINAL"});
  throw InputError("the target `{}` is not supported: the choices are {}", name,
                   quoted_list(choices));
}

}  // namespace strop
