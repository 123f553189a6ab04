// What is made of constant inputs moves out of a function's body, into `Function::packing`.
#pragma once

#include "core/ir/program.h"
#include "core/lower/pack.h"

namespace strop {

/// Has the layout filled once if it can be, and otherwise before each run of `body`.
Stmt provide_layout(const PackedRead& layout, Stmt body, const Program& program,
                    Function& function);

/// Gives the function its own copy of each constant input that one of `readers` reads as it is.
/// Before: `provide_layout` has run. After: `packing` is not null.
void copy_constant_inputs(const std::vector<Stmt>& readers, const Program& program,
                          Function& function);

}  // namespace strop
