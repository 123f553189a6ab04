#include "api/bindings.h"

#include "api/bridge.h"
#include "core/ir/conversion.h"
#include "core/ir/serialize.h"
#include "core/runtime/runtime.h"
#include "core/support/duration.h"

namespace strop::dsl::detail {

double parse_duration(std::string_view text, Where where) {
  return api::guarded(where, [&] { return strop::parse_duration(text); });
}

std::string to_text(const Function& function) { return serialize(api::to_internal(function)); }

Function function_from_text(std::string_view text, Where where) {
  return api::guarded(where, [&] { return api::to_public(deserialize_program(text)); });
}

Type numpy_type(Type type) { return api::to_public(strop::numpy_type(api::to_internal(type))); }

bool can_convert(Type given, Type wanted) {
  return strop::can_convert(api::to_internal(given), api::to_internal(wanted));
}

Buffer convert_values(const Buffer& values, Type type, const std::string& name, Where where) {
  return api::guarded(where, [&] {
    return api::to_public(
        strop::convert_values(api::to_internal(values), api::to_internal(type), name));
  });
}

int ordinal_of(const Target& target) {
  return api::to_internal(target).gpu.value_or(Gpu()).ordinal;
}

void set_thread_pool(PoolRun run, void* pool) { strop_set_thread_pool(run, pool); }

}  // namespace strop::dsl::detail
