#include "core/lower/prefetch.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

namespace strop {
namespace {

/// The loop that advances when the one at `depth` ends. It may be the host's.
std::optional<Var> next_outer_loop(const StageLoops& loops, size_t depth) {
  const Nest& nest = loops.nest();
  while (depth-- > 0) {
    if (loops.domain().capacity(nest.loops[depth].var) != 1) return nest.loops[depth].var;
  }
  return nest.level ? std::optional(nest.level->value.loop) : std::nullopt;
}

/// After a reduced loop's last iteration comes its first, for the next results.
Substitution look_ahead(const StageLoops& loops, const Prefetching& prefetch) {
  const size_t depth = loops.nest().depth_of(prefetch.ahead);
  const Index further = Index(prefetch.ahead) + prefetch.distance;
  const std::optional<Var> outer = next_outer_loop(loops, depth);
  if (!loops.nest().loops[depth].reduced || depth >= loops.nest().depth_of(prefetch.loop) ||
      !outer) {
    return {{prefetch.ahead, further}};
  }
  const Index& count = loops.domain().capacity(prefetch.ahead);
  return {{prefetch.ahead, floor_mod(further, count)},
          {*outer, floor_div(further, count) + *outer}};
}

/// Counts the iterations, inside the loop that is looked ahead in, that would fetch the same lines.
LoopArray repeats(const StageLoops& loops, const Prefetching& prefetch, const Index& offset) {
  const Nest& nest = loops.nest();
  return loops.array_over(
      loops.inner_loops(nest.depth_of(prefetch.ahead) + 1, [&](const Loop& loop) {
        return nest.depth_of(loop.var) <= nest.depth_of(prefetch.loop) && !offset.uses(loop.var);
      }));
}

}  // namespace

Stmt prefetch_lines(const StageLoops& loops, const Prefetching& prefetch,
                    const std::vector<Index>& subscripts, const Storage& storage, int64_t line) {
  const Facts facts = loops.domain().facts_at(loops.nest().loops.size());
  const Index offset =
      substitute(facts.simplify(storage.offset(subscripts)), look_ahead(loops, prefetch));
  const bool distant = prefetch.ahead != prefetch.loop && prefetch.distance > 0;
  Stmt hints = make_stmt(Prefetch{storage.buffer, offset, distant});

  // A hint cannot fault, so these loops ignore tails.
  const auto moving = loops.moving_loops(loops.nest().depth_of(prefetch.loop) + 1, {offset});
  for (const Loop& loop : std::views::reverse(moving)) {
    const int64_t stride = std::abs(offset.stride(loop.var).value_or(line));
    const int64_t step = std::max<int64_t>(line / stride, 1);
    For lines{.var = loop.var,
              .end = ceil_div(loops.domain().capacity(loop.var), step),
              .body = substitute(hints, {{loop.var, Index(loop.var) * step}})};
    if (loop.is_static()) {
      lines.kind = LoopKind::Unrolled;
      lines.capacity = lines.end.constant();
    } else if (&loop == &moving.front()) {
      const LoopArray turn = repeats(loops, prefetch, offset);
      const Index share = ceil_div(lines.end, turn.size);
      lines.begin = turn.offset * share;
      lines.end = min(lines.begin + share, lines.end);
    }
    hints = make_stmt(lines);
  }
  return hints;
}

}  // namespace strop
