// Conversions of float16 and bfloat16, which registers hold as 16-bit integers. LLVM's own would
// call helper functions where the processor has no instruction, and no library of ours has those.
#pragma once

#include "core/codegen/llvm/arithmetic.h"
#include "core/target/target.h"

namespace strop {

/// The float32 of the same value.
llvm::Value* widen_short_float(Builder& builder, const Isa& isa, Type type, llvm::Value* bits);

/// Rounds a float32 or a float64 once, to nearest even.
llvm::Value* round_to_short_float(Builder& builder, const Isa& isa, Type type, llvm::Value* value);

}  // namespace strop
