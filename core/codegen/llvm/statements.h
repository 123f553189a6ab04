#pragma once

#include "core/codegen/llvm/scope.h"

namespace strop {

/// A function of the module that `builder` writes in, set up for vectors of the full width.
llvm::Function* add_function(Builder& builder, llvm::Module& module, const Isa& isa,
                             const std::string& name, const std::vector<llvm::Type*>& parameters);

/// Emits `body` as a function of its own, in which no two buffers alias, and calls it with what it
/// needs. `runtime` points to a StropRuntime. Returns the StropStatus.
llvm::Value* emit_body(const Scope& scope, llvm::Value* runtime, const Stmt& body);

}  // namespace strop
