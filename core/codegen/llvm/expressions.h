#pragma once

#include "core/codegen/llvm/scope.h"

namespace strop {

/// The expression's value: a vector if it varies with the lane, and a scalar if not.
llvm::Value* emit_expression(const Scope& scope, const Expr& expr);

}  // namespace strop
