#include "core/lower/pack.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "core/target/dot_product.h"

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

/// Where `copy_order` swapped two loops, each row of the source is scattered over all the panels
/// in scraps of cache lines. Taking a few rows at a time keeps both sides sequential.
Stmt copy_in_bands(const Stmt& copy, const Nest& nest, Function& function) {
  constexpr int64_t kRows = 8;
  const For* rows = as<For>(copy);
  const For* panels = rows != nullptr ? as<For>(rows->body) : nullptr;
  if (panels == nullptr || rows->kind != LoopKind::Serial || panels->kind != LoopKind::Serial ||
      nest.depth_of(rows->var) < nest.depth_of(panels->var) || panels->end.uses(rows->var)) {
    return copy;
  }
  const Var band = function.add_var(function.var_names[static_cast<size_t>(rows->var)] + ".band");
  const Index first = Index(band) * kRows;
  const Stmt inner = serial_loop(rows->var, first, min(first + kRows, rows->end), panels->body);
  return serial_loop(band, 0, ceil_div(rows->end, kRows),
                     serial_loop(panels->var, 0, panels->end, inner));
}

}  // namespace

Expr element_or_zero(Type type, const Storage& source, const std::vector<Index>& subscripts) {
  return select(source.holds(subscripts), load(type, source.buffer, {source.offset(subscripts)}),
                integer_constant(type, 0));
}

Type operand_type(const StageLoops& loops, const Expr& read, const Isa& isa) {
  const Loop* lanes = loops.nest().vector_loop();
  if (lanes == nullptr || lanes == &loops.nest().loops.back()) return read->type;
  const int64_t group = loops.domain().capacity(loops.nest().loops.back().var).constant();
  const std::optional<DotProduct> dot = as_dot_product(loops.values()[0], isa, group);
  // Only casts may see the wider type.
  if (!dot || dot->left->op != Op::Load || dot->right->op != Op::Load) return read->type;
  return same_element(read, dot->left) ? dot->instruction->left : dot->instruction->right;
}

PackedRead pack_read(const StageLoops& loops, const Expr& read, Type type, const Storage& source,
                     size_t depth, Function& function) {
  const std::vector<Loop> moving = loops.moving_loops(depth, read->indices);
  const LoopArray array = loops.array_over(moving);
  const TensorId buffer = function.add_buffer(
      {function.buffer(source.buffer).name + ".packed", type, array.size,
       std::ranges::count(moving, LoopKind::Vector, &Loop::kind) > 0 ? Padding::Scratch
                                                                     : Padding::None});

  const Expr element = cast(type, element_or_zero(read->type, source, read->indices));
  const Stmt copy = make_stmt(Store{buffer, array.offset, element});
  const Stmt fill = loops.wrap(depth, copy_order(loops.nest(), moving, read->indices), copy);
  return {read, load(type, buffer, {array.offset}), depth,
          copy_in_bands(fill, loops.nest(), function)};
}

}  // namespace strop
