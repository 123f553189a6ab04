// SLEEF, whose functions take one vector at a time. Each is called by the name of the host's own
// instruction set, which skips SLEEF's dispatcher.

#include <algorithm>
#include <array>

#include "core/target/target.h"
#include "tools/bench/contender.h"
#include "tools/bench/shared_library.h"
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

class Sleef : public Contender {
 public:
  std::string name() const override { return "SLEEF"; }

  std::string description() const override {
    return fmt::format("its functions for {}", width_.suffix);
  }

  /// A version is named for its error bound, in tenths of an ULP.
  std::vector<Route> routes(const Case& item, const Buffers& buffers) const override {
    if (!item.is_elementwise()) return {};
    std::vector<Route> routes{route(item, "u10", buffers)};
    if (item.operation == Operation::Tanh) routes.push_back(route(item, "u35", buffers));
    return routes;
  }

 private:
  Route route(const Case& item, const std::string& version, const Buffers& buffers) const {
    void* function = library_.function<void>(
        fmt::format("Sleef_{}f{}_{}{}", item.kernel(), width_.lanes, version, width_.suffix));
    return {version,
            [function, map = width_.map, in = buffers.input(0), out = buffers.output().data(),
             count = item.rows] { map(function, in, out, count); }};
  }

  SharedLibrary library_{"libsleef.so.3"};
  Width width_ = *std::ranges::find(kWidths, parse_target("cpu", 1).isa.name, &Width::isa);
};

}  // namespace

std::unique_ptr<Contender> load_sleef(int threads) {
  if (threads > 1) throw Error("it has no threads");
  return std::make_unique<Sleef>();
}

}  // namespace strop::bench
