#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace strop {

/// What the caches hold when a timed call starts.
enum class CacheState : uint8_t {
  Warm,  ///< What the call before left.
  Cold,  ///< None of the tensors.
};

/// As databases store it: `warm` or `cold`.
std::string to_string(CacheState state);

/// Throws InputError, with the choices.
CacheState parse_cache_state(std::string_view name);

}  // namespace strop
