#include "core/target/family.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace strop {

std::string full_name(const Isa& isa) {
  const std::string target = Target{isa}.name();
  return target.substr(target.find(':') + 1);
}

bool includes(const Isa& outer, const Isa& inner) {
  return outer.triple == inner.triple && outer.vector_bytes >= inner.vector_bytes &&
         (outer.extensions & inner.extensions) == inner.extensions;
}

Isa baseline_of(const Isa& isa) {
  const std::span<const Isa> isas = all_isas();
  return *std::ranges::find(isas.rbegin(), isas.rend(), isa.triple, &Isa::triple);
}

bool is_baseline_below(const Isa& isa, const Isa& other) {
  return isa.name == baseline_of(isa).name && isa.vector_bytes < other.vector_bytes;
}

std::vector<Isa> widest_first(std::vector<Isa> isas) {
  const auto rank = [](const Isa& isa) {
    return std::tuple(isa.triple, isa.vector_bytes, isa.extensions);
  };
  std::ranges::sort(isas, std::greater(), rank);
  isas.erase(std::ranges::unique(isas, {}, rank).begin(), isas.end());
  return isas;
}

}  // namespace strop
