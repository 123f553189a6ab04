#include "strop/module.h"

#include <algorithm>

#include "api/bridge.h"
#include "core/compile/library.h"
#include "core/ir/constant_inputs.h"
#include "core/lower/lower.h"
#include "core/support/text.h"
#include "search/space/sketch.h"

namespace strop::dsl {

struct Module::Impl {
  const Kernel* find(std::string_view name) const {
    const auto found = std::ranges::find_if(
        kernels, [&](const Kernel& kernel) { return kernel.function().name() == name; });
    return found == kernels.end() ? nullptr : &*found;
  }

  Target target;
  std::vector<Kernel> kernels;
};

namespace {

Schedule schedule_of(const Module::Entry& entry, const Target& target, Where where) {
  if (const auto* schedule = std::get_if<Schedule>(&entry)) return *schedule;
  return Schedule::default_for(std::get<Function>(entry), target, {}, where);
}

/// A GPU also needs the sizes of its blocks and of its shared memory to be constant.
bool suits_any_sizes(const Program& program, const Steps& steps, const strop::Target& target) {
  try {
    lower(program, steps, target);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// A library has code for whole shapes and code for any, and nothing between.
LibraryKernel library_kernel(const Program& program, const Schedule& schedule,
                             const strop::Target& target) {
  const Steps& steps = api::Access::steps(schedule);
  const Sizes& sizes = schedule.sizes();
  if (!sizes.empty() && sizes.size() == program.sizes.size()) {
    return {.program = program,
            .variants = {{.sizes = sizes, .threads = target.threads, .steps = steps}},
            .fallback = default_schedule(program, target)};
  }
  if (!sizes.empty() && !suits_any_sizes(program, steps, target)) {
    throw InputError(
        "cannot export `{}`: its schedule relies on some fixed sizes, so it must fix all of {}",
        program.name, quoted_list(schedule.function().sizes()));
  }
  return {.program = program, .fallback = steps};
}

}  // namespace

Module::Module(const std::vector<Entry>& entries, const Target& target, Where where) {
  auto impl = std::make_shared<Impl>(Impl{.target = target});
  for (const Entry& entry : entries) {
    const Schedule schedule = schedule_of(entry, target, where);
    if (const std::string& name = schedule.function().name(); impl->find(name) != nullptr) {
      throw Error(
          fmt::format("two functions are named `{}`: `renamed` gives one another name", name),
          where);
    }
    impl->kernels.push_back(Kernel(schedule, target, where));
  }
  impl_ = std::move(impl);
}

const Target& Module::target() const { return impl_->target; }

std::vector<std::string> Module::names() const {
  std::vector<std::string> result;
  for (const Kernel& kernel : impl_->kernels) result.push_back(kernel.function().name());
  return result;
}

Kernel Module::kernel(std::string_view name, Where where) const {
  if (const Kernel* found = impl_->find(name)) return *found;
  throw Error(fmt::format("the module has no function `{}`: it has {}", name, quoted_list(names())),
              where);
}

void Module::export_library(const std::string& directory, const std::string& name,
                            Where where) const {
  api::guarded(where, [&] {
    const strop::Target& built_for = api::to_internal(impl_->target);
    std::vector<LibraryKernel> kernels;
    for (const Kernel& kernel : impl_->kernels) {
      const Program& plain = api::to_internal(kernel.function());
      const std::set<std::string>& constants = api::Access::constants(kernel.schedule());
      if (constants.empty() || built_for.gpu) {
        kernels.push_back(library_kernel(plain, kernel.schedule(), built_for));
        continue;
      }
      // The schedule counts on its layouts being free, which in the plain function they are not.
      kernels.push_back({.program = plain, .fallback = default_schedule(plain, built_for)});
      kernels.push_back(
          library_kernel(with_constant_inputs(plain, constants), kernel.schedule(), built_for));
    }
    strop::export_library(kernels, built_for, directory, name);
  });
}

}  // namespace strop::dsl
