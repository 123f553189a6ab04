#include "core/codegen/llvm/workspace.h"

namespace strop {

Index aligned_bytes(const Buffer& buffer) {
  return ceil_div(buffer.size * buffer.type.bytes(), kBufferAlignment) * kBufferAlignment;
}

bool is_on_stack(const Buffer& buffer) {
  constexpr int64_t kLargest = 4096;
  return buffer.size.as_constant() && buffer.size.constant() <= kLargest / buffer.type.bytes();
}

Index workspace_bytes(const Buffer& buffer) {
  return is_on_stack(buffer) ? 0 : aligned_bytes(buffer);
}

Index workspace_bytes(const Stmt& stmt, const Function& function) {
  if (const auto* loop = as<For>(stmt); loop != nullptr && loop->kind == LoopKind::Parallel) {
    return 0;
  }
  Index most;
  for_each_child(stmt, [&](const Stmt& child) {
    const Index bytes = workspace_bytes(child, function);
    if (bytes != 0) most = most == 0 ? bytes : max(most, bytes);
  });
  const auto* allocate = as<Allocate>(stmt);
  return allocate != nullptr ? most + workspace_bytes(function.buffer(allocate->buffer)) : most;
}

}  // namespace strop
