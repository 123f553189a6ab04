#pragma once

#include "core/codegen/gpu/scope.h"

namespace strop::gpu_source {

/// Throws InputError if the device has no such instruction.
Lines print_intrinsic(const Scope& scope, const Intrinsic& intrinsic);

}  // namespace strop::gpu_source
