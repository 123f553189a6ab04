#pragma once

#include "core/codegen/gpu/scope.h"

namespace strop::gpu_source {

/// The expression, once the statements that this adds to `lines` have run. They give names to the
/// parts that are repeated or long, and never read or fault where the expression would not.
Code print_expression(const Scope& scope, const Expr& expr, Lines& lines);

}  // namespace strop::gpu_source
