#pragma once

#include <vector>

#include "core/builder/assembly.h"

namespace strop::builder {

/// The shape of another program's tensor, in the sizes of the trace.
std::vector<Index> bound_shape(const Tensor& tensor, const Substitution& sizes, const Facts& facts);

/// Adds the other program's stages. Its outputs become new versions of the
/// arguments, and its other tensors are named after the first of those, as in `Y.centered`.
void add_spliced_stages(const Splice& splice, Assembly& assembly);

}  // namespace strop::builder
