#pragma once

#include <cstddef>
#include <span>

namespace strop {

/// Returns once no cache of any core holds those bytes. It takes time in proportion to them, and
/// not to the caches.
void evict(std::span<const std::byte> bytes);

}  // namespace strop
