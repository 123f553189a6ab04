// Indices are computed in 32 bits, which is all that a GPU has in hardware, until the facts no
// longer show that a result fits. So offsets into shared memory stay narrow whatever the sizes are.
#pragma once

#include "core/codegen/gpu/scope.h"

namespace strop::gpu_source {

Code print_index(const Scope& scope, const Index& index);

/// The index cast to that type.
Code print_index(const Scope& scope, const Index& index, Type type);

/// `slack >= 0`.
Code print_condition(const Scope& scope, const Index& slack);

/// The element as it is in memory, which can be assigned to.
Code print_element(const Scope& scope, TensorId buffer, const Index& offset);

/// The type of a variable that runs from `begin` up to `end`.
Type counter_type(const Scope& scope, const Index& begin, const Index& end);

bool depends_on_data(const Scope& scope, const Index& index);

}  // namespace strop::gpu_source
