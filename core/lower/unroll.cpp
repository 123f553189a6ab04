#include <algorithm>
#include <bit>

#include "core/lower/passes.h"

namespace strop {
namespace {

/// A function such as `exp` is one long chain of instructions. Written one vector after another,
/// the chains overflow the processor's scheduler; as one wide vector, they are interleaved.
int64_t next_width(const For& loop, int64_t first) {
  constexpr int64_t kMostInterleaved = 4;
  const auto* store = as<Store>(loop.body);
  if (loop.kind != LoopKind::Vector || store == nullptr || !loop.end.as_constant())
    return loop.width;
  bool calls = false;
  visit(store->value,
        [&](const Expr& node) { calls |= node->op == Op::Call && uses(node, loop.var); });
  const int64_t vectors =
      std::clamp<int64_t>((loop.end.constant() - first) / loop.width, 1, kMostInterleaved);
  return calls ? loop.width * static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(vectors)))
               : loop.width;
}

/// A full group of terms in each lane stays a loop, for the code generator to take as a whole.
Stmt unroll_in_lanes(const Stmt& stmt) {
  const auto* group = as<For>(stmt);
  if (group == nullptr || !is_static(group->kind)) return map_children(stmt, unroll_in_lanes);
  For full = *group;
  full.end = group->capacity;
  return if_then(group->end - group->capacity, make_stmt(full), unroll(stmt));
}

}  // namespace

Stmt unroll(const Stmt& stmt) {
  const auto* loop = as<For>(stmt);
  if (loop == nullptr || !is_static(loop->kind)) return map_children(stmt, unroll);

  const Stmt body =
      loop->kind == LoopKind::Vector ? unroll_in_lanes(loop->body) : unroll(loop->body);
  const int64_t count = loop->end.as_constant().value_or(loop->capacity);
  std::vector<Stmt> copies;
  for (int64_t first = 0; first < count; first += next_width(*loop, first)) {
    if (loop->kind == LoopKind::Unrolled) {
      copies.push_back(if_then(loop->end - 1 - first, substitute(body, {{loop->var, first}})));
      continue;
    }
    For vector = *loop;
    vector.capacity = vector.width = next_width(*loop, first);
    vector.end = min(loop->end - first, vector.width);
    vector.body = substitute(body, {{loop->var, Index(loop->var) + first}});
    copies.push_back(make_stmt(vector));
  }
  return block(copies);
}

}  // namespace strop
