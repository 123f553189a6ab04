#pragma once

#include "core/codegen/llvm/arithmetic.h"
#include "core/target/target.h"

namespace strop {

/// A built-in function: an instruction or inline vector code where there is one, and otherwise a
/// call of libm for each lane. It may leave the builder in a new block.
llvm::Value* emit_builtin(Builder& builder, const Isa& isa, const Builtin& builtin,
                          std::vector<llvm::Value*> arguments);

}  // namespace strop
