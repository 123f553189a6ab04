#include "tools/bench/peers/peers.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "measure/vendor/blas.h"
#include "tools/bench/peers/libraries.h"

namespace strop::bench {
namespace {

/// What each library calls an instruction set, or the least one of its own that includes it.
struct IsaNames {
  std::string_view isa;
  const char *mkl, *onednn, *openblas, *libxsmm;
};

constexpr std::array kIsaNames{
    IsaNames{"avx2", "AVX2", "AVX2", "Haswell", "hsw"},
    IsaNames{"sse2", "SSE4_2", "SSE41", "Nehalem", "wsm"},
};

/// On the machine's widest instruction set, each library chooses its own kernels.
void hold_to(const Isa& isa) {
  const auto names = std::ranges::find(kIsaNames, isa.name, &IsaNames::isa);
  const bool held = names != kIsaNames.end() && isa.name != parse_target("cpu", 1).isa.name;
  const auto set = [&](const char* variable, const char* IsaNames::* name) {
    held ? setenv(variable, (*names).*name, 1) : unsetenv(variable);
  };
  set("MKL_ENABLE_INSTRUCTIONS", &IsaNames::mkl);
  set("ONEDNN_MAX_CPU_ISA", &IsaNames::onednn);
  set("OPENBLAS_CORETYPE", &IsaNames::openblas);
  set("LIBXSMM_TARGET", &IsaNames::libxsmm);
}

Contender try_loading(const std::string& name, const std::function<Offer()>& load) {
  try {
    Offer offer = load();
    return {name, std::move(offer.description), std::move(offer.routes)};
  } catch (const Error& error) {
    return {name, fmt::format("did not run: {}", error.what())};
  }
}

std::optional<Dnnl> find_dnnl() {
  try {
    return Dnnl();
  } catch (const Error&) {
    return std::nullopt;  // It is reported when oneDNN is loaded as a peer.
  }
}

}  // namespace

void configure_libraries(const Target& target) {
  hold_to(target.isa);
  configure_blas(target.threads);  // oneDNN shares MKL's OpenMP runtime.
  unsetenv("OPENBLAS_L2_SIZE");
  for (const char* name : {"TVM_NUM_THREADS", "HL_NUM_THREADS"}) {
    setenv(name, std::to_string(target.threads).c_str(), 1);
  }
  setenv("TVM_BIND_THREADS", "0", 1);
}

std::vector<Contender> load_peers(const Problem& problem) {
  const std::optional<Dnnl> dnnl = find_dnnl();
  // OpenBLAS is bound first, as MKL puts its own BLAS symbols in the global scope.
  return {try_loading("OpenBLAS", [&] { return openblas_offer(problem, dnnl); }),
          try_loading("MKL", [&] { return mkl_offer(problem, dnnl); }),
          try_loading("oneDNN", [&] { return onednn_offer(problem); }),
          try_loading("libxsmm", [&] { return libxsmm_offer(problem, dnnl); }),
          try_loading("SLEEF", [&] { return sleef_offer(problem); })};
}

}  // namespace strop::bench
