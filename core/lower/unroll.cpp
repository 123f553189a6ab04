#include <algorithm>
#include <bit>

#include "core/lower/passes.h"

namespace strop {
namespace {

/// A function such as `exp` is one long chain of instructions. Written one vector after another,
/// the chains overflow the processor's scheduler; as one wide vector, they are interleaved.
int64_t most_vectors_at_once(const For& loop) {
  constexpr int64_t kMostInterleaved = 4;
  const auto* store = as<Store>(loop.body);
  const auto is_call = [&](const Expr& node) {
    return node->op == Op::Call && uses(node, loop.var);
  };
  return store != nullptr && loop.end.as_constant() && any_node(store->value, is_call)
             ? kMostInterleaved
             : 1;
}

Stmt write_out(const For& loop, int64_t count) {
  const Stmt body = unroll(loop.body);
  std::vector<Stmt> copies;
  for (int64_t first = 0; first < count; ++first) {
    copies.push_back(if_then(loop.end - 1 - first, substitute(body, {{loop.var, first}})));
  }
  return block(copies);
}

/// A full group of terms in each lane stays a loop, for the code generator to take as a whole.
Stmt unroll_in_lanes(const Stmt& stmt) {
  const auto* group = as<For>(stmt);
  if (group == nullptr || !is_static(group->kind)) return map_children(stmt, unroll_in_lanes);
  For full = *group;
  full.end = group->capacity;
  return if_then(group->end - group->capacity, make_stmt(full), unroll(stmt));
}

Stmt cut_into_vectors(const For& loop, int64_t count) {
  const Stmt body = unroll_in_lanes(loop.body);
  const int64_t most = most_vectors_at_once(loop);
  std::vector<Stmt> copies;
  for (int64_t first = 0; first < count;) {
    const auto vectors =
        static_cast<uint64_t>(std::clamp<int64_t>((count - first) / loop.width, 1, most));
    For vector = loop;
    vector.capacity = vector.width = loop.width * static_cast<int64_t>(std::bit_floor(vectors));
    vector.end = min(loop.end - first, vector.width);
    vector.body = substitute(body, {{loop.var, Index(loop.var) + first}});
    copies.push_back(make_stmt(vector));
    first += vector.width;
  }
  return block(copies);
}

}  // namespace

Stmt unroll(const Stmt& stmt) {
  const auto* loop = as<For>(stmt);
  if (loop == nullptr || !is_static(loop->kind)) return map_children(stmt, unroll);
  const int64_t count = loop->end.as_constant().value_or(loop->capacity);
  return loop->kind == LoopKind::Vector ? cut_into_vectors(*loop, count) : write_out(*loop, count);
}

}  // namespace strop
