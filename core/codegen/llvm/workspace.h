#pragma once

#include "core/ir/function.h"

namespace strop {

/// Buffers start on a cache line.
constexpr int64_t kBufferAlignment = 64;

/// The buffer's bytes, rounded up to where the next one could start.
Index aligned_bytes(const Buffer& buffer);

/// Small buffers of constant size go on the stack, from where LLVM can move them into registers.
/// The others share one block of the runtime's scratch memory, so kernels need little stack.
bool is_on_stack(const Buffer& buffer);

/// What the buffer takes of that block.
Index workspace_bytes(const Buffer& buffer);

/// The most of the block that is in use at once while `stmt` runs. A parallel loop counts for
/// nothing, as each of its threads takes a block of its own.
Index workspace_bytes(const Stmt& stmt, const Function& function);

}  // namespace strop
