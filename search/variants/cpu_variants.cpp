#include "search/variants/cpu_variants.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/target/family.h"
#include "core/target/program_isa.h"
#include "search/space/sketch.h"
#include "search/variants/open_variants.h"

namespace strop {
namespace {

using Workloads = std::set<std::pair<Sizes, int>>;

std::vector<Isa> served_isas(const Program& program, const std::vector<CpuCode>& tuned,
                             const Isa& architecture, const std::optional<Isa>& ceiling) {
  std::vector<Isa> isas(all_isas().begin(), all_isas().end());
  for (const CpuCode& code : tuned) isas.push_back(code.isa);
  if (ceiling) isas.push_back(*ceiling);
  for (Isa& isa : isas) isa = isa_for(program, isa);
  std::erase_if(isas, [&](const Isa& isa) {
    return isa.triple != architecture.triple || (ceiling && !includes(*ceiling, isa));
  });
  return widest_first(std::move(isas));
}

/// Completes `code`, which has its own winners. If it has none, the default schedule of each
/// workload stands in for one, and serves that shape unless a `borrowed` winner does.
void add_open_variants(CpuCode& code, const Program& program, const Workloads& workloads,
                       const std::set<Sizes>& borrowed, Target target) {
  target.isa = code.isa;
  LibraryKernel kernel{.program = program, .variants = code.variants};
  if (code.variants.empty()) {
    for (const auto& [sizes, threads] : workloads) {
      Target own = target;
      own.threads = threads;
      const Steps steps = default_schedule(specialize(program, sizes), own);
      kernel.variants.push_back({sizes, threads, steps});
      if (!borrowed.contains(sizes)) code.open_variants.push_back({sizes, steps, sizes, threads});
    }
  }
  open_sizes(kernel, target);
  code.fallback = std::move(kernel.fallback);
  std::ranges::move(kernel.open_variants, std::back_inserter(code.open_variants));
}

}  // namespace

LibraryKernel kernel_for_cpus(const Program& program, const std::vector<CpuCode>& tuned,
                              const Target& target, const std::optional<Isa>& ceiling) {
  Workloads workloads;
  for (const CpuCode& code : tuned) {
    for (const TunedVariant& each : code.variants) workloads.emplace(each.sizes, each.threads);
  }
  std::vector<CpuCode> codes;
  for (const Isa& isa : served_isas(program, tuned, target.isa, ceiling)) {
    std::vector<TunedVariant>& own = codes.emplace_back(CpuCode{.isa = isa}).variants;
    for (const CpuCode& code : tuned) {
      if (full_name(isa_for(program, code.isa)) != full_name(isa)) continue;
      own.insert(own.end(), code.variants.begin(), code.variants.end());
    }
  }
  for (CpuCode& code : codes) {
    std::set<Sizes> borrowed;
    for (const auto& [isa, winner] : winners_for(code, codes)) borrowed.insert(winner->sizes);
    const bool is_last_resort = is_baseline_below(code.isa, codes.front().isa);
    add_open_variants(code, program, is_last_resort ? Workloads() : workloads, borrowed, target);
  }
  CpuCode& first = codes.front();
  return {.program = program,
          .variants = std::move(first.variants),
          .fallback = std::move(first.fallback),
          .open_variants = std::move(first.open_variants),
          .isa = first.isa,
          .other_cpus = {codes.begin() + 1, codes.end()}};
}

}  // namespace strop
