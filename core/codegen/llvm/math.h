#pragma once

#include "core/codegen/llvm/arithmetic.h"

namespace strop {

/// A built-in function: an instruction or inline vector code where there is one, and otherwise a
/// call of libm for each lane.
llvm::Value* emit_builtin(Builder& builder, const Builtin& builtin,
                          std::vector<llvm::Value*> arguments);

}  // namespace strop
