#pragma once

#include <cstdint>
#include <string>

namespace strop {

/// A random def in index notation, valid for all values of its sizes, which are among M, N and K.
std::string random_kernel(uint64_t seed);

}  // namespace strop
