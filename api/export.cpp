#include "core/export/export.h"

#include <algorithm>

#include "api/bindings.h"
#include "api/bridge.h"
#include "api/worker.h"
#include "core/export/c_api.h"
#include "core/ir/constant_inputs.h"
#include "core/lower/lower.h"
#include "core/support/text.h"
#include "core/target/target_constants.h"
#include "search/space/sketch.h"
#include "search/variants/cpu_variants.h"

namespace strop::dsl::detail {
namespace {

/// With the default schedule for the target and for each processor below it.
LibraryKernel untuned_kernel(const Program& program, const strop::Target& target) {
  if (!target.gpu) return kernel_for_cpus(program, {}, target, target.isa);
  return {.program = program, .fallback = default_schedule(program, target), .gpu = target.gpu};
}

/// A library has code for whole shapes and code for any, and nothing between.
LibraryKernel library_kernel(const Schedule& schedule, const strop::Target& target) {
  const Program program = with_constants_on(target, api::to_internal(schedule.function()),
                                            api::Access::constants(schedule));
  const Steps& steps = api::Access::steps(schedule);
  const Sizes& sizes = schedule.sizes();
  LibraryKernel kernel = untuned_kernel(program, target);
  if (!sizes.empty() && sizes.size() == program.sizes.size()) {
    kernel.variants = {{.sizes = sizes, .threads = target.threads, .steps = steps}};
    return kernel;
  }
  if (!sizes.empty() && !can_lower(program, steps, target)) {
    throw InputError(
        "cannot export `{}`: its schedule relies on some fixed sizes, so it must fix all of {}",
        program.name, quoted_list(schedule.function().sizes()));
  }
  kernel.fallback = steps;
  return kernel;
}

/// Each function for packed weights has a plain one beside it. That cannot borrow its schedule,
/// which counts on its layouts being free.
void add_plain_functions(std::vector<LibraryKernel>& kernels, const strop::Target& target) {
  for (size_t i = 0; i < kernels.size(); ++i) {
    const auto is_its_plain = [&](const LibraryKernel& other) {
      return other.program.name == kernels[i].program.name && !takes_weights(other);
    };
    if (std::ranges::any_of(kernels, is_its_plain)) continue;
    kernels.insert(kernels.begin() + static_cast<ptrdiff_t>(i),
                   untuned_kernel(with_constant_inputs(kernels[i].program, {}), target));
  }
}

}  // namespace

void export_library(const std::vector<std::variant<Winners, Schedule>>& entries,
                    const Target& target, const std::string& directory, const std::string& name,
                    Where where) {
  api::guarded(where, [&] {
    const strop::Target& built_for = api::to_internal(target);
    strop::Library library{.name = name, .isa = built_for.isa};
    for (const auto& entry : entries) {
      const auto* schedule = std::get_if<Schedule>(&entry);
      library.kernels.push_back(schedule != nullptr
                                    ? library_kernel(*schedule, built_for)
                                    : api::Access::library_kernel(std::get<Winners>(entry)));
    }
    add_plain_functions(library.kernels, built_for);
    if (const auto isas = instruction_sets(library); !isas.empty()) library.isa = isas.front();
    strop::export_library(library, directory, api::worker_command("checking an export").front());
  });
}

}  // namespace strop::dsl::detail
