#pragma once

#include "core/codegen/llvm/scope.h"

namespace strop {

/// Reads one element, or one for each lane if the offset varies with the lane. Memory is touched
/// only in active lanes and where `guard`, which may be null, holds. A guarded read may have a
/// `displacement`, an int64 or a vector of them, that is added to the offset.
llvm::Value* emit_load(const Scope& scope, TensorId buffer, const Index& offset, llvm::Value* guard,
                       llvm::Value* displacement = nullptr);

void emit_store(const Scope& scope, TensorId buffer, const Index& offset, llvm::Value* value);
void emit_prefetch(const Scope& scope, const Prefetch& hint);
void emit_transpose(const Scope& scope, const Transpose& copy);

}  // namespace strop
