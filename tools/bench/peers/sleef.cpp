// SLEEF, whose functions take one vector at a time. Each is called by the name of the target's
// instruction set, which skips SLEEF's dispatcher.

#include <algorithm>
#include <array>

#include "core/target/target.h"
#include "measure/vendor/shared_library.h"
#include "tools/bench/peers/libraries.h"
#include "tools/bench/widths/map_vectors.h"

namespace strop::bench {
namespace {

struct Width {
  std::string_view isa;
  std::string_view suffix;  ///< SLEEF's name for it.
  int lanes;
  decltype(&map_vectors<4>) map;
};

constexpr std::array kWidths{
#ifdef __x86_64__
    Width{"avx512", "avx512f", 16, map_vectors<16>},
    Width{"avx2", "avx2", 8, map_vectors<8>},
#endif
    Width{"sse2", "sse2", 4, map_vectors<4>},
    Width{"neon", "advsimd", 4, map_vectors<4>},
};

}  // namespace

Offer sleef_offer(const Problem& problem) {
  if (problem.target().threads > 1) throw Error("it has no threads");
  const SharedLibrary library("libsleef.so.3");
  const Width width = *std::ranges::find(kWidths, problem.target().isa.name, &Width::isa);
  // A version is named for its error bound, in tenths of an ULP.
  const auto route = [&](const std::string& version) -> Route {
    void* function = library.function<void>(
        fmt::format("Sleef_{}f{}_{}{}", problem.operation(), width.lanes, version, width.suffix));
    return {version, [function, map = width.map, in = problem.input(0), out = problem.output()] {
              map(function, in, out.data(), std::ssize(out));
            }};
  };
  Offer offer{fmt::format("its functions for {}", width.suffix)};
  if (problem.operation() == "exp") offer.routes = {route("u10")};
  if (problem.operation() == "tanh") offer.routes = {route("u10"), route("u35")};
  return offer;
}

}  // namespace strop::bench
