#include "search/variants/recorded_kernel.h"

#include <map>
#include <tuple>
#include <utility>

#include "core/target/host.h"
#include "search/variants/cpu_variants.h"
#include "search/variants/open_variants.h"

namespace strop {
namespace {

std::vector<TunedVariant> choose_variants(const std::vector<RecordedWinner>& winners) {
  const auto merit = [host = host_cpu_name()](const RecordedWinner& each) {
    return std::tuple(each.workload.constants.size(), each.device == host, each.workload.id);
  };
  std::map<std::pair<Sizes, int>, const RecordedWinner*> chosen;
  for (const RecordedWinner& each : winners) {
    const RecordedWinner*& holder = chosen[{each.workload.sizes, each.workload.threads}];
    if (holder == nullptr || merit(*holder) < merit(each)) holder = &each;
  }
  std::vector<TunedVariant> variants;
  for (const auto& [key, each] : chosen) variants.push_back(variant_of(*each));
  return variants;
}

}  // namespace

TunedVariant variant_of(const RecordedWinner& recorded) {
  return {.sizes = recorded.workload.sizes,
          .threads = recorded.workload.threads,
          .steps = recorded.winner.steps,
          .seconds = recorded.winner.trial.seconds.value_or(0),
          .device = recorded.device};
}

LibraryKernel recorded_kernel(const Program& program, const std::vector<RecordedWinner>& winners,
                              const Target& target, const std::optional<Isa>& ceiling) {
  if (target.gpu) {
    LibraryKernel kernel{
        .program = program, .variants = choose_variants(winners), .gpu = target.gpu};
    open_sizes(kernel, target);
    return kernel;
  }
  std::map<std::string, std::vector<RecordedWinner>> by_target;
  for (const RecordedWinner& each : winners) by_target[each.workload.target].push_back(each);
  std::vector<CpuCode> tuned;
  for (const auto& [name, members] : by_target) {
    tuned.push_back({.isa = parse_target(name, 1).isa, .variants = choose_variants(members)});
  }
  return kernel_for_cpus(program, tuned, target, ceiling);
}

}  // namespace strop
