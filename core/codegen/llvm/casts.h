#pragma once

#include "core/codegen/llvm/arithmetic.h"
#include "core/target/target.h"

namespace strop {

/// A Cast, or with an exponent a Scale, between types that `use_raw_numbers` leaves. It calls no
/// helper function, whatever the widths.
llvm::Value* emit_cast(Builder& builder, const Isa& isa, Type from, Type to, llvm::Value* value,
                       int exponent = 0);

}  // namespace strop
