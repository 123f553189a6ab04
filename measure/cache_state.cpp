#include "measure/cache_state.h"

#include "core/support/error.h"

namespace strop {

std::string to_string(CacheState state) { return state == CacheState::Warm ? "warm" : "cold"; }

CacheState parse_cache_state(std::string_view name) {
  for (const CacheState state : {CacheState::Warm, CacheState::Cold}) {
    if (name == to_string(state)) return state;
  }
  throw InputError("the cache is `warm` or `cold`, not `{}`", name);
}

}  // namespace strop
