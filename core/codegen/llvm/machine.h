// For this folder alone: it needs LLVM's headers.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>

#include "core/codegen/llvm/emit.h"

namespace strop {

/// Registers LLVM's back ends, the first time that it is called.
void initialize_llvm();

/// An empty module with the triple and the data layout of `isa`.
std::unique_ptr<llvm::Module> make_module(llvm::LLVMContext& context, const Isa& isa);

/// Verifies the module, cleans it up and generates code. The IR is already vectorized and
/// unrolled, so a few scalar passes do as well as -O3 in a third of the time.
std::string emit_module(llvm::Module& module, const Isa& isa, CodeFormat format);

}  // namespace strop
