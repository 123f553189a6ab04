#pragma once

#include "core/codegen/gpu/scope.h"

namespace strop::gpu_source {

/// The body of the scope's launch, whose parameters and shared buffers are declared. With
/// `has_status`, a While stops once the status shows a fault.
Lines print_body(const Scope& scope, bool has_status);

}  // namespace strop::gpu_source
