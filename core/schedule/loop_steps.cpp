// The steps that reshape a stage's loops or say how one of them runs.

#include <algorithm>

#include "core/schedule/apply.h"
#include "core/support/text.h"

namespace strop {
namespace {

constexpr int64_t kMostIterationsInATrip = 64;
constexpr int64_t kMostParts = 1024;

void check_parts(const Split& split) {
  if (split.parts < 0 || split.parts > kMostParts) {
    throw InputError("a split has from 1 to {} parts", kMostParts);
  }
  if (split.unit == 0) return;
  if (split.parts == 0) throw InputError("a unit needs `parts` before it");
  if (split.unit < 0 || split.factor % split.unit != 0) {
    throw InputError("the unit must divide the factor, {}", split.factor);
  }
}

/// A loop that no step has yet said how to run.
Loop& unmarked_loop(const StageEditor& editor, const std::string& name) {
  Loop& loop = editor.nest().loops[editor.find_loop(name)];
  if (loop.kind == LoopKind::Parallel) throw InputError("`{}` is already parallel", name);
  if (loop.kind == LoopKind::Vector) throw InputError("`{}` is already vectorized", name);
  if (loop.kind == LoopKind::Block || loop.kind == LoopKind::Thread) {
    throw InputError("`{}` is already bound", name);
  }
  if (loop.kind == LoopKind::Unrolled || loop.unroll > 1) {
    throw InputError("`{}` is already unrolled", name);
  }
  return loop;
}

/// Removes a loop that new ones are to replace.
Loop take_loop(const StageEditor& editor, const std::string& name) {
  const Loop loop = unmarked_loop(editor, name);
  if (const std::string holder = editor.attachment(loop.var); !holder.empty()) {
    throw InputError("`{}` cannot be replaced, as {}: split and fuse first", name, holder);
  }
  std::erase_if(editor.nest().loops, [&](const Loop& other) { return other.var == loop.var; });
  return loop;
}

/// Adds a loop that is of the same sort as the one that it replaces.
Var insert_loop(const StageEditor& editor, size_t depth, const std::string& name, Loop like) {
  like.var = editor.new_loop_var(name);
  std::vector<Loop>& loops = editor.nest().loops;
  loops.insert(loops.begin() + static_cast<ptrdiff_t>(depth), like);
  return like.var;
}

std::vector<Loop> dependent_loops(std::vector<Loop> loops) {
  std::erase_if(loops, [](const Loop& loop) { return !loop.dependence; });
  return loops;
}

Loop& mark(const StageEditor& editor, const std::string& name, LoopKind kind) {
  Loop& loop = unmarked_loop(editor, name);
  loop.kind = kind;
  loop.kind_step = editor.step();
  return loop;
}

void require_own_results(const Loop& loop, const std::string& name, std::string_view workers) {
  if (!loop.reduced) return;
  throw InputError(
      "`{}` is reduced, so {} would race on the result: give them partial results of their own "
      "with `rfactor`",
      name, workers);
}

}  // namespace

void apply(const Split& split, const StageEditor& editor) {
  check_factor(split.factor);
  check_parts(split);
  const size_t depth = editor.find_loop(split.loop);
  const Loop whole = take_loop(editor, split.loop);
  const Var outer = insert_loop(editor, depth, split.outer, whole);
  const Var inner = insert_loop(editor, depth + 1, split.inner, whole);
  editor.nest().relations.emplace_back(SplitRelation{.whole = whole.var,
                                                     .outer = outer,
                                                     .inner = inner,
                                                     .factor = split.factor,
                                                     .parts = split.parts,
                                                     .unit = std::max<int64_t>(split.unit, 1),
                                                     .step = editor.step()});
}

void apply(const Fuse& fuse, const StageEditor& editor) {
  const size_t depth = editor.find_loop(fuse.outer);
  if (editor.find_loop(fuse.inner) != depth + 1) {
    throw InputError("`{}` is not directly inside `{}`: reorder them first", fuse.inner,
                     fuse.outer);
  }
  const Loop outer = take_loop(editor, fuse.outer);
  const Loop inner = take_loop(editor, fuse.inner);
  if (outer.reduced != inner.reduced) {
    throw InputError("only one of `{}` and `{}` is reduced", fuse.outer, fuse.inner);
  }
  if (outer.dependence.has_value() != inner.dependence.has_value()) {
    throw InputError("only one of `{}` and `{}` carries a dependence", fuse.outer, fuse.inner);
  }
  const Var whole = insert_loop(editor, depth, fuse.fused, outer);
  editor.nest().relations.emplace_back(FuseRelation{whole, outer.var, inner.var});
}

void apply(const Reorder& reorder, const StageEditor& editor) {
  std::vector<Loop>& loops = editor.nest().loops;
  std::vector<size_t> places;
  std::vector<Loop> moved;
  for (const std::string& name : reorder.loops) {
    const size_t depth = editor.find_loop(name);
    if (std::ranges::count(places, depth) > 0) throw InputError("`{}` is listed twice", name);
    places.push_back(depth);
    moved.push_back(loops[depth]);
  }
  std::ranges::sort(places);
  const std::vector<Loop> before = dependent_loops(loops);
  for (size_t i = 0; i < places.size(); ++i) loops[places[i]] = moved[i];

  // Independent loops may go anywhere, as their iterations share nothing.
  const std::vector<Loop> after = dependent_loops(loops);
  const auto [was, is] = std::ranges::mismatch(before, after, {}, &Loop::var, &Loop::var);
  if (was != before.end()) {
    editor.require_independent(
        *was, fmt::format("reordered with `{}`", editor.program().name_of(is->var)));
  }
}

void apply(const Vectorize& vectorize, const StageEditor& editor) {
  editor.require_independent(mark(editor, vectorize.loop, LoopKind::Vector), "vectorized");
}

void apply(const Unroll& unroll, const StageEditor& editor) {
  if (unroll.factor < 0 || unroll.factor > kMostIterationsInATrip) {
    throw InputError("a loop unrolls by at most {}", kMostIterationsInATrip);
  }
  const bool whole = unroll.factor == 0;
  Loop& loop = mark(editor, unroll.loop, whole ? LoopKind::Unrolled : LoopKind::Serial);
  if (!whole) loop.unroll = unroll.factor;
}

void apply(const Parallel& parallel, const StageEditor& editor) {
  const Loop& loop = mark(editor, parallel.loop, LoopKind::Parallel);
  editor.require_independent(loop, "parallel");
  require_own_results(loop, parallel.loop, "threads");
}

void apply(const BindTo& bind, const StageEditor& editor) {
  const std::vector<std::string> indices{"blockIdx.x",  "blockIdx.y",  "blockIdx.z",
                                         "threadIdx.x", "threadIdx.y", "threadIdx.z"};
  const auto position = static_cast<int>(std::ranges::find(indices, bind.index) - indices.begin());
  if (position == std::ssize(indices)) {
    throw InputError("a loop cannot be bound to `{}`: the choices are {}", bind.index,
                     quoted_list(indices));
  }
  const LoopKind kind = position < 3 ? LoopKind::Block : LoopKind::Thread;
  for (const Loop& other : editor.nest().loops) {
    if (other.kind == kind && other.dimension == position % 3) {
      throw InputError("`{}` is already bound to `{}`", editor.program().name_of(other.var),
                       bind.index);
    }
  }
  Loop& loop = mark(editor, bind.loop, kind);
  loop.dimension = position % 3;
  editor.require_independent(loop, "bound");
  if (kind == LoopKind::Block) require_own_results(loop, bind.loop, "blocks");
}

void apply(const Tensorize& tensorize, const StageEditor& editor) {
  if (editor.nest().tensor_cores) throw InputError("`{}` is already tensorized", editor.name());
  std::array<Var, 3> loops{};
  auto* next = loops.begin();
  for (const std::string& name : {tensorize.rows, tensorize.columns, tensorize.depth}) {
    *next++ = mark(editor, name, LoopKind::Unrolled).var;
  }
  editor.nest().tensor_cores = editor.directive(loops);
}

}  // namespace strop
