#include "core/lower/pack.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace strop {
namespace {

/// The tile's loops stay innermost, and the others walk the source in memory order, which the
/// hardware prefetcher follows.
std::vector<Loop> copy_order(const Nest& nest, std::vector<Loop> loops,
                             const std::vector<Index>& subscripts) {
  const auto rank = [&](const Loop& loop) {
    const auto depth = static_cast<int64_t>(nest.depth_of(loop.var));
    if (loop.is_static()) return std::tuple(std::ssize(subscripts), int64_t{0}, depth);
    const auto moved =
        std::ranges::find_if(subscripts, [&](const Index& at) { return at.uses(loop.var); });
    const int64_t stride = std::abs(moved->stride(loop.var).value_or(1));
    return std::tuple(moved - subscripts.begin(), -stride, depth);
  };
  std::ranges::sort(loops, {}, rank);
  for (Loop& loop : loops) loop.unroll = 1;
  return loops;
}

}  // namespace

PackedRead pack_read(const StageLoops& loops, const Expr& read, const Storage& source, size_t depth,
                     Function& function) {
  const std::vector<Loop> moving = loops.moving_loops(depth, read->indices);
  const LoopArray array = loops.array_over(moving);
  const TensorId buffer =
      function.add_buffer({function.buffer(source.buffer).name + ".packed", read->type, array.size,
                           ends_in_vector(moving) ? Padding::Scratch : Padding::None});

  // The read may sit behind a condition that the copy does not see. Where it does not, the
  // simplifier proves this guard away.
  const Expr element = select(source.holds(read->indices),
                              load(read->type, source.buffer, {source.offset(read->indices)}),
                              integer_constant(read->type, 0));
  const Stmt copy = make_stmt(Store{buffer, array.offset, element});
  return {read, load(read->type, buffer, {array.offset}), depth,
          loops.wrap(depth, copy_order(loops.nest(), moving, read->indices), copy)};
}

}  // namespace strop
