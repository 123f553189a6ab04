// Every value has its IR type in C too, except that one narrower than an int may be an int. It is
// always within its type's range.
#pragma once

#include <vector>

#include "core/codegen/gpu/library.h"
#include "core/ir/expr.h"

namespace strop::gpu_source {

/// An operation from Neg to LessEqual, on operands of that type.
Code print_operation(Library& library, Op op, Type type, const std::vector<Code>& operands);

Code print_builtin(Library& library, const Builtin& builtin, Type type,
                   const std::vector<Code>& arguments);

/// What `scale` means, or with no exponent `cast`.
Code print_cast(Library& library, Type from, Type to, Code value, int exponent = 0);

}  // namespace strop::gpu_source
