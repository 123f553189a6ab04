#include "strop/target.h"

#include <mutex>
#include <optional>

#include "api/bridge.h"
#include "core/compile/gpus.h"
#include "core/runtime/runtime.h"
#include "core/target/host.h"
#include "measure/allowance.h"

namespace strop::dsl {

struct Target::Impl {
  /// Throws InputError for a name that is no target, but not for one that is not here.
  Impl(std::string_view name, int threads)
      : target(parse_target(name, threads)), names_isa(name.starts_with("cpu:")) {
    if (!host_runs(target.isa)) {
      absence = fmt::format("this machine cannot run code for `{}`", target.name());
    }
    try {
      target = resolve_target(name, threads);
    } catch (const InputError& error) {
      absence = error.what();
    }
  }

  explicit Impl(const Device& borrowed) : target(parse_target("cpu", 1)), device(borrowed) {
    target.gpu = borrowed.info().gpu;
  }

  strop::Target target;
  bool names_isa = false;
  std::optional<std::string> absence;

  // A context is costly, and a target that only tunes, shows or exports needs none.
  mutable std::mutex opening;
  mutable std::optional<Device> device;
};

Target::Target(std::string_view name, int threads, Where where) {
  if (threads < 0 || threads > STROP_MOST_THREADS) {
    throw Error(fmt::format("a target has 1 to {} threads, or 0 for every core, not {}",
                            int{STROP_MOST_THREADS}, threads),
                where);
  }
  impl_ = api::guarded(where, [&] {
    return std::make_shared<const Impl>(name, threads > 0 ? threads : host_allowance().threads);
  });
}

Target Target::on_stream(std::string_view name, void* stream, Where where) {
  return api::guarded(where, [&] {
    if (name != "cuda" && name != "opencl") {
      throw InputError("a stream settles its own device, and is `cuda`'s or `opencl`'s, not `{}`'s",
                       name);
    }
    const GpuApi api = name == "cuda" ? GpuApi::Cuda : GpuApi::OpenCl;
    return Target(std::make_shared<const Impl>(Device::borrow(api, stream)));
  });
}

std::string Target::name() const { return impl_->target.name(); }
int Target::threads() const { return impl_->target.threads; }
bool Target::is_gpu() const { return impl_->target.gpu.has_value(); }
bool Target::is_available() const { return !impl_->absence; }

void* Target::stream(Where where) const {
  if (!is_gpu()) return nullptr;
  return api::guarded(where, [&] { return api::Access::device(*this).queue(); });
}

void Target::synchronize(Where where) const {
  if (is_gpu()) api::guarded(where, [&] { api::Access::device(*this).synchronize(); });
}

}  // namespace strop::dsl

namespace strop::api {

const Target& Access::target(const dsl::Target& target) { return target.impl_->target; }

std::optional<Isa> Access::ceiling(const dsl::Target& target) {
  return target.impl_->names_isa ? std::optional(target.impl_->target.isa) : std::nullopt;
}

void Access::require_available(const dsl::Target& target) {
  if (target.impl_->absence) throw InputError(*target.impl_->absence);
}

const Device& Access::device(const dsl::Target& target) {
  const auto& impl = *target.impl_;
  if (!impl.target.gpu) throw InputError("`{}` is no GPU: use a `Buffer`", target.name());
  require_available(target);
  const std::lock_guard lock(impl.opening);
  if (!impl.device) impl.device.emplace(impl.target.gpu->api, impl.target.gpu->ordinal);
  return *impl.device;
}

const Target& to_internal(const dsl::Target& target) { return Access::target(target); }

}  // namespace strop::api
