#include "strop/module.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/bindings.h"
#include "core/support/text.h"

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
  std::vector<std::variant<detail::Winners, Schedule>> entries;
  entries.reserve(impl_->kernels.size());
  for (const Kernel& kernel : impl_->kernels) entries.emplace_back(kernel.schedule());
  detail::export_library(entries, impl_->target, directory, name, where);
}

}  // namespace strop::dsl
