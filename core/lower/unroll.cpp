#include "core/lower/passes.h"

namespace strop {

Stmt unroll(const Stmt& stmt) {
  const auto* loop = as<For>(stmt);
  if (loop == nullptr || !is_static(loop->kind)) return map_children(stmt, unroll);

  const Stmt body = unroll(loop->body);
  const int64_t count = loop->end.as_constant().value_or(loop->capacity);
  std::vector<Stmt> copies;
  for (int64_t first = 0; first < count; first += loop->width) {
    if (loop->kind == LoopKind::Unrolled) {
      copies.push_back(if_then(loop->end - 1 - first, substitute(body, {{loop->var, first}})));
      continue;
    }
    For vector = *loop;
    vector.end = min(loop->end - first, loop->width);
    vector.capacity = loop->width;
    vector.body = substitute(body, {{loop->var, Index(loop->var) + first}});
    copies.push_back(make_stmt(vector));
  }
  return block(copies);
}

}  // namespace strop
