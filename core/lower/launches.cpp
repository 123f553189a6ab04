#include <algorithm>
#include <optional>

#include "core/lower/gpu_passes.h"
#include "core/lower/thread_block.h"

namespace strop {
namespace {

/// Whether all blocks or threads along the dimension have to enter the statement. Intrinsics with
/// no address are barriers and waits.
bool needs_all(const Stmt& stmt, LoopKind kind, int dimension) {
  return any_nested(stmt, [&](const Stmt& inner) {
    const auto* loop = as<For>(inner);
    const auto* call = as<Intrinsic>(inner);
    return (loop != nullptr && loop->kind == kind && loop->dimension == dimension) ||
           (call != nullptr && kind == LoopKind::Thread && call->addresses.empty());
  });
}

/// `guard` is a loop of one iteration.
Stmt guard_with(const Stmt& stmt, For guard) {
  const auto* loop = as<For>(stmt);
  if (is_empty(stmt) ||
      (loop != nullptr && loop->kind == guard.kind && loop->dimension == guard.dimension)) {
    return stmt;
  }
  if (needs_all(stmt, guard.kind, guard.dimension)) {
    return map_children(stmt, [&](const Stmt& child) { return guard_with(child, guard); });
  }
  guard.body = stmt;
  return make_stmt(guard);
}

/// As `if_then`, for a condition that a whole block shares, but the barriers run in any case.
Stmt guard_between_barriers(const Index& slack, const Stmt& stmt) {
  if (!has_barrier(stmt)) return if_then(slack, stmt);
  return map_children(stmt,
                      [&](const Stmt& child) { return guard_between_barriers(slack, child); });
}

Stmt unguard(const Stmt& original, const Launch& launch) {
  if (!has_barrier(original)) return original;
  Stmt stmt = map_children(original, [&](const Stmt& child) { return unguard(child, launch); });
  if (const auto* branch = as<If>(stmt)) {
    return block({guard_between_barriers(branch->slack, branch->then),
                  guard_between_barriers(-branch->slack - 1, branch->otherwise)});
  }
  const auto* loop = as<For>(stmt);
  if (loop == nullptr || loop->kind != LoopKind::Block ||
      loop->end == launch.grid.at(loop->dimension)) {
    return stmt;
  }
  For all = *loop;
  all.end = launch.grid.at(loop->dimension);
  all.body = guard_between_barriers(loop->end - 1 - loop->var, loop->body);
  return make_stmt(all);
}

bool ends_at_barrier(const Stmt& stmt) {
  if (as<For>(stmt) != nullptr || as<If>(stmt) != nullptr) return false;
  std::optional<Stmt> last;
  for_each_child(stmt, [&](const Stmt& child) { last = child; });
  return last ? ends_at_barrier(*last) : has_barrier(stmt);
}

}  // namespace

Stmt end_loops_at_barriers(const Stmt& stmt) {
  if (!has_barrier(stmt)) return stmt;
  Stmt mapped = map_children(stmt, end_loops_at_barriers);
  const auto* loop = as<For>(mapped);
  if (loop == nullptr || loop->kind != LoopKind::Serial || ends_at_barrier(loop->body)) {
    return mapped;
  }
  For ended = *loop;
  ended.body = block({loop->body, intrinsic(Intrinsic::Kind::Barrier)});
  return make_stmt(ended);
}

Stmt unguard_barriers(Launch launch) {
  launch.body = unguard(launch.body, launch);
  return make_stmt(launch);
}

bool has_barrier(const Stmt& stmt) {
  return any_nested(stmt, [](const Stmt& inner) {
    const auto* call = as<Intrinsic>(inner);
    return call != nullptr && call->kind == Intrinsic::Kind::Barrier;
  });
}

Stmt map_launches(const Stmt& stmt, const std::function<Stmt(const Launch&)>& map) {
  if (const auto* launch = as<Launch>(stmt)) return map(*launch);
  return map_children(stmt, [&](const Stmt& child) { return map_launches(child, map); });
}

Stmt launch_copies(const Stmt& stmt, const Gpu& gpu, Function& function) {
  if (as<Launch>(stmt) != nullptr) return stmt;
  const auto* copy = as<For>(stmt);
  if (copy == nullptr) {
    return map_children(stmt,
                        [&](const Stmt& child) { return launch_copies(child, gpu, function); });
  }
  const int64_t threads = std::min<int64_t>({256, gpu.most_threads, gpu.most_block[0]});
  const Var part = function.add_var("part");
  const Var thread = function.add_var("thread");
  const Index element = (Index(part) * threads) + thread;
  const Stmt one = if_then(copy->end - 1 - element, substitute(copy->body, {{copy->var, element}}));
  const For parts{.var = part,
                  .end = ceil_div(copy->end, threads),
                  .kind = LoopKind::Block,
                  .body = thread_loop(thread, 0, threads, one)};
  return make_stmt(Launch{.name = "copy",
                          .grid = {parts.end, 1, 1},
                          .block = {threads, 1, 1},
                          .body = make_stmt(parts)});
}

Stmt guard_idle_threads(const Stmt& stmt, Function& function) {
  return map_launches(stmt, [&](Launch launch) {
    for (const LoopKind kind : {LoopKind::Thread, LoopKind::Block}) {
      for (int d = 0; d < 3; ++d) {
        if ((kind == LoopKind::Block ? launch.grid.at(d) : launch.block.at(d)) == 1) continue;
        const Var first = function.add_var("first");
        launch.body = guard_with(
            launch.body, {.var = first, .end = 1, .kind = kind, .capacity = 1, .dimension = d});
      }
    }
    return make_stmt(launch);
  });
}

}  // namespace strop
