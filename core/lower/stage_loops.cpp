#include "core/lower/stage_loops.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "core/support/integers.h"

namespace strop {

StageLoops::StageLoops(const Stage& stage, const Nest& nest, const Domain& domain,
                       int64_t native_lanes)
    : stage_(stage), nest_(nest), domain_(domain), native_lanes_(native_lanes) {
  for (const Expr& value : stage.values) values_.push_back(substitute(value, domain.axis_values()));
}

std::vector<Index> StageLoops::subscripts() const {
  std::vector<Index> subscripts = own_subscripts(stage_);
  for (Index& subscript : subscripts) subscript = substitute(subscript, domain_.axis_values());
  return subscripts;
}

std::vector<Loop> StageLoops::inner_loops(size_t depth,
                                          const std::function<bool(const Loop&)>& keep) const {
  std::vector<Loop> loops;
  std::copy_if(nest_.loops.begin() + static_cast<ptrdiff_t>(depth), nest_.loops.end(),
               std::back_inserter(loops), keep);
  return loops;
}

std::vector<Loop> StageLoops::moving_loops(size_t depth,
                                           const std::vector<Index>& subscripts) const {
  return inner_loops(depth, [&](const Loop& loop) {
    return std::ranges::any_of(subscripts, [&](const Index& at) { return at.uses(loop.var); });
  });
}

Stmt StageLoops::wrap(size_t depth, const std::vector<Loop>& loops, Stmt body) const {
  std::vector<Var> enclosing = nest_.outer_vars(depth);
  for (const Loop& loop : loops) enclosing.push_back(loop.var);

  for (const Loop& loop : std::views::reverse(loops)) {
    enclosing.pop_back();
    const auto [end, guards] = domain_.bounds(loop.var, enclosing);
    for (const Index& guard : guards) body = if_then(guard, body);
    body = make_stmt(
        For{.var = loop.var,
            .end = end,
            .kind = loop.kind,
            .capacity = has_capacity(loop.kind) ? domain_.capacity(loop.var).constant() : 0,
            .width = loop.kind == LoopKind::Vector ? width(loop) : loop.unroll,
            .dimension = loop.dimension,
            .body = body});
  }
  return body;
}

Stmt StageLoops::wrap_whole(size_t depth, Stmt body) const {
  for (size_t d = nest_.loops.size(); d-- > depth;) {
    const Loop& loop = nest_.loops[d];
    const int64_t capacity = domain_.capacity(loop.var).constant();
    body = make_stmt(For{.var = loop.var,
                         .end = capacity,
                         .kind = loop.kind,
                         .capacity = capacity,
                         .width = loop.kind == LoopKind::Vector ? width(loop) : loop.unroll,
                         .body = body});
  }
  return body;
}

int64_t StageLoops::width(const Loop& loop) const {
  const auto capacity = static_cast<uint64_t>(domain_.capacity(loop.var).constant());
  return std::min(native_lanes_, static_cast<int64_t>(std::bit_ceil(capacity)));
}

Index StageLoops::padded_capacity(const Loop& loop) const {
  const Index& capacity = domain_.capacity(loop.var);
  return loop.kind == LoopKind::Vector ? round_up(capacity.constant(), width(loop)) : capacity;
}

LoopArray StageLoops::array_over(const std::vector<Loop>& loops) const {
  LoopArray array{.offset = 0, .size = 1};
  for (const Loop& loop : loops) {
    if (loop.kind == LoopKind::Thread) continue;
    const Index capacity = padded_capacity(loop);
    array = {(array.offset * capacity) + loop.var, array.size * capacity};
  }
  return array;
}

bool ends_in_vector(const std::vector<Loop>& loops) {
  return !loops.empty() && loops.back().kind == LoopKind::Vector;
}

}  // namespace strop
