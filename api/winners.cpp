#include <algorithm>
#include <map>
#include <mutex>

#include "api/bindings.h"
#include "api/bridge.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/target/program_isa.h"
#include "core/target/target_constants.h"
#include "search/space/sketch.h"
#include "search/tuner/winners.h"
#include "search/variants/open_variants.h"
#include "search/variants/recorded_kernel.h"

namespace strop::dsl::detail {
namespace {

RecordedWinner recorded(const Database& database, Winner winner) {
  const WorkloadRecord workload = database.workload(winner.trial.workload);
  return {workload, database.device(workload.device).name, std::move(winner)};
}

bool names_a_processor(const std::string& target) {
  try {
    return !parse_target(target, 1).gpu;
  } catch (const InputError&) {
    return false;
  }
}

/// For every processor and thread count. One for more constant inputs would not suit the program.
std::vector<RecordedWinner> all_cpu_winners(const Database& database, const Program& program) {
  const std::optional<ProgramRecord> stored = database.find_program(serialize(program));
  std::vector<RecordedWinner> winners;
  for (const WorkloadRecord& workload : database.workloads()) {
    if (!stored || workload.program != stored->id || !names_a_processor(workload.target) ||
        workload.sizes.size() != program.sizes.size() ||
        !std::ranges::includes(constant_inputs(program), workload.constants)) {
      continue;
    }
    const Notify quiet = [](std::string_view /*note*/) {};
    if (std::optional<Winner> winner = load_winner(database, workload, program, quiet)) {
      winners.push_back(recorded(database, *std::move(winner)));
    }
  }
  return winners;
}

}  // namespace

struct Winners::Impl {
  Impl(const Function& of, const Target& on, std::string path, std::set<std::string> marked)
      : function(of),
        database_path(std::move(path)),
        constants(std::move(marked)),
        target(api::to_internal(on)),
        ceiling(api::Access::ceiling(on)) {
    const Program& plain = api::to_internal(function);
    tuned = {.program = with_constants_on(target, plain, constants), .gpu = target.gpu};
    target.isa = isa_for(plain, target.isa);

    const std::optional<Database> database = open_database();
    if (!database) return;
    const Notify note = [&](std::string_view text) { notes.emplace_back(text); };
    for (const Winner& winner : find_winners(*database, tuned.program, target, note)) {
      tuned.variants.push_back(variant_of(recorded(*database, winner)));
      trials[tuned.variants.back().sizes] = winner.trial.id;
    }
    std::ranges::sort(tuned.variants, {}, &TunedVariant::sizes);
  }

  std::optional<Database> open_database() const {
    return database_path.empty() ? std::nullopt : Database::open_existing(database_path);
  }

  /// A library takes far more records than a call does, so they are read only now.
  LibraryKernel for_cpus() const {
    std::vector<RecordedWinner> winners;
    if (const auto database = open_database()) winners = all_cpu_winners(*database, tuned.program);
    return recorded_kernel(tuned.program, winners, target, ceiling);
  }

  /// `tuned` with its open variants, which take a while to choose.
  const LibraryKernel& opened() const {
    const std::lock_guard lock(opening);
    if (!open) {
      LibraryKernel kernel = tuned;
      open_sizes(kernel, target);
      open = std::move(kernel);
    }
    return *open;
  }

  Steps steps_for(const Sizes& sizes) const {
    const auto exact = std::ranges::find(tuned.variants, sizes, &TunedVariant::sizes);
    if (exact != tuned.variants.end()) return exact->steps;
    return sizes.size() == tuned.program.sizes.size()
               ? nearest_schedule(tuned.program, tuned.variants, sizes, target)
               : default_schedule(specialize(tuned.program, sizes), target);
  }

  Function function;
  std::string database_path;
  std::set<std::string> constants;
  strop::Target target;
  std::optional<Isa> ceiling;
  LibraryKernel tuned;
  std::map<Sizes, int64_t> trials;
  std::vector<std::string> notes;

  mutable std::mutex opening;
  mutable std::optional<LibraryKernel> open;
};

Winners::Winners(const Function& function, const Target& target, const std::string& database,
                 const std::set<std::string>& constants, Where where)
    : impl_(api::guarded(where, [&] {
        return std::make_shared<const Impl>(function, target, database, constants);
      })) {}

const std::vector<std::string>& Winners::notes() const { return impl_->notes; }

std::optional<int64_t> Winners::trial(const Sizes& sizes) const {
  const auto found = impl_->trials.find(sizes);
  return found == impl_->trials.end() ? std::nullopt : std::optional(found->second);
}

Schedule Winners::schedule(const Sizes& sizes, Where where) const {
  const auto steps = [&](const Program&) { return impl_->steps_for(sizes); };
  return api::Access::schedule(impl_->function, sizes, where, steps)
      .with_constants(impl_->constants, where);
}

Schedule Winners::open_schedule(const Sizes& sizes, Where where) const {
  return api::guarded(where, [&] {
    const LibraryKernel& kernel = impl_->opened();
    size_values(kernel.program, sizes);  // Names any that are missing.
    const OpenVariant* nearest = nearest_open_variant(kernel, sizes, impl_->target.threads);
    const OpenVariant chosen =
        nearest != nullptr ? *nearest : OpenVariant{.steps = kernel.fallback};
    const auto steps = [&](const Program&) { return chosen.steps; };
    return api::Access::schedule(impl_->function, chosen.sizes, where, steps)
        .with_constants(impl_->constants, where);
  });
}

}  // namespace strop::dsl::detail

namespace strop::api {

LibraryKernel Access::library_kernel(const dsl::detail::Winners& winners) {
  const auto& impl = *winners.impl_;
  return impl.target.gpu ? impl.opened() : impl.for_cpus();
}

}  // namespace strop::api
