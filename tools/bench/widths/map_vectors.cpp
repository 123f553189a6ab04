// Compiled once for each width, with its instructions enabled. A `target` attribute would not do:
// Clang would still pass the vector on the stack.

#include "tools/bench/widths/map_vectors.h"

namespace strop::bench {

template <int lanes>
void map_vectors(void* function, const float* in, float* out, int64_t count) {
  using Vector = float __attribute__((vector_size(STROP_LANES * sizeof(float))));
  const auto call = reinterpret_cast<Vector (*)(Vector)>(function);
  for (int64_t i = 0; i < count; i += lanes) {
    *reinterpret_cast<Vector*>(out + i) = call(*reinterpret_cast<const Vector*>(in + i));
  }
}

template void map_vectors<STROP_LANES>(void*, const float*, float*, int64_t);

}  // namespace strop::bench
