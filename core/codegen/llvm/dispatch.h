// Which of a function's kernels a call runs. For this folder alone.
//
// Of the kernels whose fixed sizes are the call's, those that fix the most go first. Among them the
// nearest thread count wins, and then the nearest shape: the one with the least product of each
// size's ratio, the larger value over the smaller. A tie goes to the larger count or shape.
#pragma once

#include <string>
#include <vector>

#include "core/codegen/llvm/entry_points.h"
#include "core/codegen/llvm/public_function.h"

namespace strop {

/// Ends the function with a call of one of the kernels, or else of the fallback. The code of
/// `emit_call` must return.
void emit_dispatch(PublicFunction& function, const Program& program, const KernelSet& set,
                   llvm::function_ref<void(const std::string&)> emit_call);

/// Whether some call, with the weights that `pack` is given, would run one of the `wanted` symbols.
llvm::Value* may_dispatch_to(PublicFunction& pack, const Program& program, const KernelSet& set,
                             const std::vector<std::string>& wanted);

}  // namespace strop
