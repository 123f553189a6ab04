// Guards inside a reduction's innermost loop make LLVM spill its accumulators, and a vector that is
// wholly masked costs as much as a full one. Where a tile is most of the work, as with 7 rows, that
// halves the speed.

#include <algorithm>
#include <optional>
#include <set>

#include "core/lower/passes.h"
#include "core/support/integers.h"

namespace strop {
namespace {

/// A longer side keeps its guards, as its code would grow with the square of its length.
constexpr int64_t kMostVersions = 16;
constexpr int64_t kMostStoresInAStep = 32;

/// The rows or the columns of a tile: unrolled or vector loops that have the same end.
struct Side {
  Index end;
  LoopKind kind = LoopKind::Unrolled;
  int64_t capacity = 0;
  int64_t step = 1;  ///< Lanes in a vector, or one row.

  bool operator==(const Side&) const = default;
};

std::optional<Side> ragged_side(const For& loop) {
  if (!is_static(loop.kind) || loop.end.as_constant()) return std::nullopt;
  return Side{loop.end, loop.kind, loop.capacity, loop.kind == LoopKind::Vector ? loop.width : 1};
}

/// Whether each iteration writes the same elements.
bool accumulates(const For& loop) {
  return loop.kind == LoopKind::Serial && !any_nested(loop.body, [&](const Stmt& stmt) {
           const auto* store = as<Store>(stmt);
           return store != nullptr && store->offset.uses(loop.var);
         });
}

/// The sides whose length each step of a reduction checks. None unless all are known on entry.
std::vector<Side> ragged_sides(const Stmt& tile) {
  std::set<Var> inner;
  std::vector<Side> sides;
  const auto add_side = [&](const Stmt& stmt) {
    const auto* loop = as<For>(stmt);
    const std::optional<Side> side = loop != nullptr ? ragged_side(*loop) : std::nullopt;
    if (side && side->capacity > side->step && std::ranges::count(sides, *side) == 0) {
      sides.push_back(*side);
    }
  };
  visit(tile, [&](const Stmt& stmt) {
    if (const auto* bind = as<Bind>(stmt)) inner.insert(bind->var);
    const auto* loop = as<For>(stmt);
    if (loop == nullptr) return;
    inner.insert(loop->var);
    if (accumulates(*loop)) visit(loop->body, add_side);
  });
  const auto varies = [&](const Side& side) {
    return std::ranges::any_of(inner, [&](Var var) { return side.end.uses(var); });
  };
  return std::ranges::any_of(sides, varies) ? std::vector<Side>() : sides;
}

/// Whether it is one reduction's accumulators with their loops, or else those loops alone.
bool is_tile(const Stmt& stmt) {
  if (const auto* loop = as<For>(stmt)) return accumulates(*loop);
  const auto* sums = as<Allocate>(stmt);
  return sums != nullptr &&
         !any_nested(sums->body, [](const Stmt& each) { return as<Allocate>(each) != nullptr; });
}

/// The stores that the statement has once its unrolled and vector loops are written out.
int64_t written_stores(const Stmt& stmt) {
  int64_t stores = as<Store>(stmt) != nullptr ? 1 : 0;
  for_each_child(stmt, [&](const Stmt& child) { stores += written_stores(child); });
  const auto* loop = as<For>(stmt);
  if (loop == nullptr || !is_static(loop->kind)) return stores;
  return stores * ceil_div(loop->capacity, loop->kind == LoopKind::Vector ? loop->width : 1);
}

/// Whether a reduction has a window, in loops or written out. Versions of that take LLVM seconds.
bool has_long_steps(const Stmt& tile) {
  const auto is_reduction = [](const Stmt& stmt) {
    const auto* loop = as<For>(stmt);
    return loop != nullptr && accumulates(*loop);
  };
  return any_nested(tile, [&](const Stmt& stmt) {
    if (!is_reduction(stmt)) return false;
    const Stmt& step = as<For>(stmt)->body;
    return written_stores(step) > kMostStoresInAStep || any_nested(step, is_reduction);
  });
}

/// For a side that needs just `count` rows or vectors.
Stmt with_count(const Stmt& stmt, const Side& side, int64_t count) {
  Stmt inner =
      map_children(stmt, [&](const Stmt& child) { return with_count(child, side, count); });
  const auto* loop = as<For>(inner);
  if (loop == nullptr || ragged_side(*loop) != side) return inner;
  For shorter = *loop;
  if (side.kind == LoopKind::Vector && count > 0) {
    shorter.capacity = std::min(count * side.step, side.capacity);
  } else {
    shorter.end = count;
  }
  return make_stmt(shorter);
}

/// Ragged tiles are many, and each runs seldom: they are not worth as much code as a full one.
Stmt unrolled_at_most(const Stmt& stmt, int64_t most) {
  Stmt inner = map_children(stmt, [&](const Stmt& child) { return unrolled_at_most(child, most); });
  const auto* loop = as<For>(inner);
  if (loop == nullptr || loop->kind != LoopKind::Serial) return inner;
  For smaller = *loop;
  smaller.width = std::min(loop->width, most);
  return make_stmt(smaller);
}

Stmt version_by_count(const Stmt& tile, const Side& side, const Facts& facts) {
  const auto [low, high] = facts.bounds(side.end);
  const int64_t fewest =
      ceil_div(std::clamp<int64_t>(low.value_or(0), 0, side.capacity), side.step);
  const int64_t most = ceil_div(std::min(high.value_or(side.capacity), side.capacity), side.step);
  Stmt versions = with_count(tile, side, fewest);
  for (int64_t count = fewest + 1; count <= most; ++count) {
    const Index reaches = side.end - 1 - ((count - 1) * side.step);
    versions = if_then(reaches, with_count(tile, side, count), versions);
  }
  return versions;
}

}  // namespace

Stmt size_ragged_tiles(const Stmt& stmt, const Facts& facts) {
  if (const std::vector sides = is_tile(stmt) ? ragged_sides(stmt) : std::vector<Side>();
      !sides.empty()) {
    const Side& side = sides.front();
    if (sides.size() > 1 || side.capacity > kMostVersions * side.step || has_long_steps(stmt)) {
      return unrolled_at_most(stmt, 1);
    }
    // With few rows, their ragged tile may be the only one.
    const int64_t unrolling = side.kind == LoopKind::Unrolled ? 2 : 1;
    return version_by_count(unrolled_at_most(stmt, unrolling), side, facts);
  }
  if (const auto* branch = as<If>(stmt)) {
    return if_then(branch->slack, size_ragged_tiles(branch->then, given(facts, branch->slack)),
                   size_ragged_tiles(branch->otherwise, given(facts, -branch->slack - 1)));
  }
  const auto* loop = as<For>(stmt);
  if (loop != nullptr && is_static(loop->kind)) return stmt;
  const Facts known = loop != nullptr ? inside(facts, *loop) : facts;
  return map_children(stmt, [&](const Stmt& child) { return size_ragged_tiles(child, known); });
}

}  // namespace strop
