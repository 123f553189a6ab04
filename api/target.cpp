#include "strop/target.h"

#include "api/bridge.h"
#include "core/runtime/runtime.h"
#include "core/target/target.h"

namespace strop::dsl {

struct Target::Impl {
  strop::Target target;
};

Target::Target(std::string_view name, int threads, Where where) {
  if (threads < 0 || threads > STROP_MOST_THREADS) {
    throw Error(fmt::format("a target has 1 to {} threads, or 0 for every core, not {}",
                            int{STROP_MOST_THREADS}, threads),
                where);
  }
  impl_ = api::guarded(where, [&] {
    const int count = threads > 0 ? threads : strop_available_cores();
    return std::make_shared<const Impl>(Impl{parse_target(name, count)});
  });
}

std::string Target::name() const { return impl_->target.name(); }
int Target::threads() const { return impl_->target.threads; }

}  // namespace strop::dsl

namespace strop::api {

const Target& Access::target(const dsl::Target& target) { return target.impl_->target; }

const Target& to_internal(const dsl::Target& target) { return Access::target(target); }

}  // namespace strop::api
