#pragma once

#include <cstdint>

namespace strop::bench {

/// Calls a function of one vector of floats on each vector of `in`. Both arrays are aligned, and
/// hold whole vectors.
template <int lanes>
void map_vectors(void* function, const float* in, float* out, int64_t count);

}  // namespace strop::bench
