#include "core/lower/accumulate.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace strop {

Accumulator::Accumulator(const StageLoops& loops, const Storage& result, Expr start,
                         const std::string& name, Function& function)
    : loops_(loops),
      result_(result),
      start_(std::move(start)),
      type_(loops.value()->type),
      combine_(loops.stage().reduction->combine),
      depth_(loops.nest().accumulator_depth()),
      tile_(loops.inner_loops(depth_, [](const Loop& loop) { return !loop.reduced; })) {
  if (is_direct()) return;
  std::vector<Loop> dimensions = tile_;
  Padding padding = ends_in_vector(tile_) ? Padding::Scratch : Padding::None;
  if (const Loop& last = loops.nest().loops.back(); last.reduced && last.kind == LoopKind::Vector) {
    lanes_ = &last;
    dimensions.push_back(last);
    padding = Padding::Kept;
  }
  const LoopArray array = loops.array_over(dimensions);
  buffer_ = function.add_buffer({name + ".acc", type_, array.size, padding});
  offset_ = array.offset;
}

Stmt Accumulator::update(const Expr& value) const {
  return is_direct() ? write_back(value) : fold_at(offset_, value);
}

Stmt Accumulator::enclose(const Stmt& inner_loops) const {
  if (is_direct()) return inner_loops;
  Stmt clear = make_stmt(Store{buffer_, offset_, identity(combine_, type_)});
  Stmt merge = block({});
  Index total = offset_;
  if (lanes_ != nullptr) {
    total = offset_ - lanes_->var;
    clear = vector_loop(loops_.padded_capacity(*lanes_).constant(), clear);
    merge = merge_lanes(total);
  }
  return make_stmt(Allocate{buffer_, block({loops_.wrap(depth_, tile_, clear), inner_loops,
                                            loops_.wrap(depth_, tile_, merge),
                                            write_back(load(type_, buffer_, {total}))})});
}

Stmt Accumulator::fold_at(const Index& offset, const Expr& value) const {
  return make_stmt(Store{buffer_, offset, binary(combine_, load(type_, buffer_, {offset}), value)});
}

Stmt Accumulator::vector_loop(int64_t count, const Stmt& body) const {
  return make_stmt(For{.var = lanes_->var,
                       .end = count,
                       .kind = LoopKind::Vector,
                       .capacity = count,
                       .width = std::min(count, loops_.width(*lanes_)),
                       .body = body});
}

/// Folds the upper lanes onto the lower ones until the first holds the result.
Stmt Accumulator::merge_lanes(const Index& first_lane) const {
  std::vector<Stmt> rounds;
  const Index lower = first_lane + lanes_->var;
  for (int64_t count = loops_.padded_capacity(*lanes_).constant(); count > 1;) {
    const auto kept = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(count - 1)));
    rounds.push_back(
        vector_loop(count - kept, fold_at(lower, load(type_, buffer_, {lower + kept}))));
    count = kept;
  }
  return block(rounds);
}

Stmt Accumulator::write_back(const Expr& value) const {
  const Index offset = result_.offset(loops_.subscripts());
  const auto fold_into = [&](const Expr& earlier) {
    const Expr folded = earlier ? binary(combine_, earlier, value) : value;
    return loops_.wrap(depth_, tile_, make_stmt(Store{result_.buffer, offset, folded}));
  };
  Index progress;
  for (size_t d = 0; d < depth_; ++d) {
    if (const Loop& loop = loops_.nest().loops[d]; loop.reduced) progress = progress + loop.var;
  }
  return if_then(-progress, fold_into(start_), fold_into(load(type_, result_.buffer, {offset})));
}

}  // namespace strop
