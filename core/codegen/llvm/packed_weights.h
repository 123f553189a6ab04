// The weights that an exported library hands out. For this folder alone.
//
// They are one allocation: a header of 64-bit words, and then a block for each packer that a call
// with these weights could need on this processor. The header holds the interface's tag, the sizes
// in the constant inputs' shapes, and where each block starts. So whatever kernel a call picks, by
// its other sizes or by the thread count of the moment, finds its own layout.
#pragma once

#include "core/codegen/llvm/entry_points.h"
#include "core/codegen/llvm/public_function.h"

namespace strop {

void emit_pack_and_free(llvm::Module& module, const EntryPoint& entry);

/// Returns an error from the entry point unless it was given its own weights, of the call's sizes.
void check_weights(PublicFunction& function, const EntryPoint& entry);

/// The block of the entry point's weights that one of its kernels reads.
llvm::Value* packed_block(PublicFunction& function, const EntryPoint& entry,
                          const std::string& kernel);

}  // namespace strop
