#include "core/lower/accumulate.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "core/lower/merge_threads.h"

namespace strop {

Accumulator::Accumulator(const StageLoops& loops, Exprs results, const Expr& start,
                         const ThreadBlock* threads, Function& function)
    : loops_(loops),
      reducer_(loops.stage().reduction->reducer),
      threads_(loops.nest().reduces_across_threads() ? threads : nullptr),
      function_(function),
      results_(std::move(results)),
      start_(start ? Exprs{start} : Exprs{}),
      depth_(loops.nest().accumulator_depth()),
      tile_(loops.inner_loops(depth_, [](const Loop& loop) { return !loop.reduced; })) {
  if (is_direct()) return;
  std::vector<Loop> dimensions = tile_;
  Padding padding = ends_in_vector(tile_) ? Padding::Scratch : Padding::None;
  if (const Loop* vector = loops.nest().vector_loop(); vector != nullptr && vector->reduced) {
    lanes_ = vector;
    dimensions.push_back(*vector);
    padding = Padding::Kept;
  }
  const LoopArray array = loops.array_over(dimensions);
  for (const Expr& result : results_) {
    buffers_.push_back(function.add_buffer(
        {function.buffer(result->tensor).name + ".acc", result->type, array.size, padding}));
  }
  offset_ = array.offset;
}

Stmt Accumulator::update(const Exprs& values) const {
  const auto fold_in = [&](const Exprs& inputs) {
    const auto step = [&](const Exprs& places, const Exprs& from) {
      return store_together(places, apply_rule(reducer_.step, from, inputs), function_);
    };
    if (!is_direct()) return step(elements_at(offset_), elements_at(offset_));
    const Stmt first = step(results_, start_.empty() ? reducer_.identities : start_);
    return on_first_visit(first, step(results_, results_));
  };
  // Other steps may use an input twice, or only under a condition.
  return loops_.wrap_whole(whole_depth_, plain_operation(reducer_)
                                             ? fold_in(values)
                                             : with_locals(values, "input", function_, fold_in));
}

Stmt Accumulator::enclose(const Stmt& inner_loops) const {
  if (is_direct()) return inner_loops;
  const Index total = lanes_ != nullptr ? offset_ - lanes_->var : offset_;
  const Exprs totals = elements_at(total);
  std::vector statements{initialize(), inner_loops};
  if (lanes_ != nullptr) statements.push_back(over_partials(merge_lanes(total)));
  for (const Loop& loop : loops_.nest().loops) {
    if (!loop.reduced || loop.kind != LoopKind::Thread) continue;
    statements.push_back(over_capacity(merge_threads(*threads_, loop.dimension, reducer_, totals)));
  }
  statements.push_back(write_back(totals));
  return allocate_each(totals, block(statements));
}

Exprs Accumulator::elements_at(const Index& offset) const {
  Exprs elements;
  for (const TensorId id : buffers_) {
    elements.push_back(load(function_.buffer(id).type, id, {offset}));
  }
  return elements;
}

Stmt Accumulator::over_capacity(Stmt body) const {
  for (const Loop& loop : std::views::reverse(tile_)) {
    if (loop.kind == LoopKind::Thread) continue;
    const int64_t count = loops_.domain().capacity(loop.var).constant();
    body = loop.is_static() ? unrolled_loop(loop.var, count, body)
                            : serial_loop(loop.var, 0, count, body);
  }
  return body;
}

Stmt Accumulator::over_partials(const Stmt& body) const {
  return threads_ != nullptr ? over_capacity(threads_->on_all_threads(body)) : over_tile(body);
}

Stmt Accumulator::on_first_visit(const Stmt& first, const Stmt& later) const {
  Index progress;
  for (size_t d = 0; d < depth_; ++d) {
    if (const Loop& loop = loops_.nest().loops[d]; loop.reduced) progress = progress + loop.var;
  }
  return if_then(-progress, first, later);
}

Stmt Accumulator::vector_loop(int64_t count, const Stmt& body) const {
  return make_stmt(For{.var = lanes_->var,
                       .end = count,
                       .kind = LoopKind::Vector,
                       .capacity = count,
                       .width = std::min(count, loops_.width(*lanes_)),
                       .body = body});
}

Stmt Accumulator::initialize() const {
  Stmt clear = store_each(elements_at(offset_), reducer_.identities);
  if (lanes_ != nullptr) clear = vector_loop(loops_.padded_capacity(*lanes_).constant(), clear);
  if (whole_depth_ < loops_.nest().loops.size()) {
    const auto whole = static_cast<ptrdiff_t>(loops_.nest().loops.size() - whole_depth_);
    return loops_.wrap(depth_, {tile_.begin(), tile_.end() - whole},
                       loops_.wrap_whole(whole_depth_, clear));
  }
  if (!reducer_.is_ordered()) return over_partials(clear);
  return on_first_visit(over_tile(clear), over_tile(store_each(elements_at(offset_), results_)));
}

/// Folds the upper lanes onto the lower ones until the first holds the result.
Stmt Accumulator::merge_lanes(const Index& first_lane) const {
  std::vector<Stmt> rounds;
  const Index lane = first_lane + lanes_->var;
  const Exprs lower = elements_at(lane);
  for (int64_t count = loops_.padded_capacity(*lanes_).constant(); count > 1;) {
    const auto kept = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(count - 1)));
    const Exprs merged = apply_rule(reducer_.merge, lower, elements_at(lane + kept));
    rounds.push_back(vector_loop(count - kept, store_together(lower, merged, function_)));
    count = kept;
  }
  return block(rounds);
}

Stmt Accumulator::write_back(const Exprs& totals) const {
  const auto merge_into = [&](const Exprs& earlier) {
    return over_tile(
        earlier.empty()
            ? store_each(results_, totals)
            : store_together(results_, apply_rule(reducer_.merge, earlier, totals), function_));
  };
  if (reducer_.is_ordered()) return merge_into({});
  const Stmt first = merge_into(start_);
  return on_first_visit(first, merge_into(results_));
}

}  // namespace strop
