#include "core/lower/prefetch.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

namespace strop {

Stmt prefetch_lines(const StageLoops& loops, const Prefetching& prefetch,
                    const std::vector<Index>& subscripts, const Storage& storage, int64_t line) {
  const Facts facts = loops.domain().facts_at(loops.nest().loops.size());
  const Index offset = substitute(facts.simplify(storage.offset(subscripts)),
                                  {{prefetch.ahead, Index(prefetch.ahead) + prefetch.distance}});
  const bool distant = prefetch.ahead != prefetch.loop && prefetch.distance > 0;
  Stmt hints = make_stmt(Prefetch{storage.buffer, offset, distant});

  // A hint cannot fault, so these loops ignore tails.
  const auto moving = loops.moving_loops(loops.nest().depth_of(prefetch.loop) + 1, {offset});
  for (const Loop& loop : std::views::reverse(moving)) {
    const int64_t stride = std::abs(offset.stride(loop.var).value_or(line));
    const int64_t step = std::max<int64_t>(line / stride, 1);
    const Index count = ceil_div(loops.domain().capacity(loop.var), step);
    hints = make_stmt(For{.var = loop.var,
                          .end = count,
                          .kind = loop.is_static() ? LoopKind::Unrolled : LoopKind::Serial,
                          .capacity = loop.is_static() ? count.constant() : 0,
                          .body = substitute(hints, {{loop.var, Index(loop.var) * step}})});
  }
  return hints;
}

}  // namespace strop
