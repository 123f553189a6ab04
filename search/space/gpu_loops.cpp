#include "search/space/gpu_loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_budget.h"

namespace strop {
namespace {

/// Far past any shared memory, and small enough to multiply.
constexpr int64_t kHuge = int64_t{1} << 24;

/// The elements that a tile reads through loads that move together.
struct Box {
  std::vector<Index> corner;
  std::vector<int64_t> extents;

  /// Returns false, and changes nothing, unless the other box is a constant distance away.
  bool absorb(const Box& other) {
    Box both;
    for (size_t d = 0; d < corner.size(); ++d) {
      const std::optional<int64_t> shift = (other.corner[d] - corner[d]).as_constant();
      if (!shift) return false;
      const int64_t low = std::min<int64_t>(*shift, 0);
      both.corner.push_back(corner[d] + low);
      both.extents.push_back(std::max(extents[d], *shift + other.extents[d]) - low);
    }
    *this = both;
    return true;
  }
};

Box box_of(const Expr& read, const Tile& tile) {
  Box box{.corner = read->indices};
  for (const Index& subscript : read->indices) {
    int64_t& extent = box.extents.emplace_back(1);
    for (const auto& [axis, count] : tile) {
      extent += std::min(std::abs(subscript.stride(axis).value()), kHuge) * (count - 1);
    }
  }
  return box;
}

/// The lanes that fill 16 bytes with the narrowest elements that move, unless the widest would then
/// take too many registers.
int64_t most_lanes(const StageDraft& stage, Var axis) {
  constexpr int64_t kVectorBytes = 16;
  int64_t narrowest = stage.lane_type().bytes();
  int64_t widest = 4 * result_registers(stage);
  for (const Expr& read : loads(stage.stage())) {
    if (!uses(read, axis)) continue;
    narrowest = std::min<int64_t>(narrowest, read->type.bytes());
    widest = std::max<int64_t>(widest, read->type.bytes());
  }
  return std::max<int64_t>(std::min(kVectorBytes / narrowest, 4 * kVectorBytes / widest), 1);
}

}  // namespace

void bind_threads(const StageDraft& stage, const std::string& loop, int dimension) {
  stage.add(BindTo{loop, fmt::format("threadIdx.{}", "xyz"[dimension])});
}

std::string bind_blocks(const StageDraft& stage, const Names& loops) {
  std::string fused = stage.fuse(loops);
  stage.add(BindTo{fused, "blockIdx.x"});
  return fused;
}

SplitLoops deal(const StageDraft& stage, const std::string& loop, int64_t threads, int dimension) {
  SplitLoops loops = stage.split(loop, threads, "turn");
  bind_threads(stage, loops.inner, dimension);
  return loops;
}

int64_t choose_lanes(const StageDraft& stage, const std::vector<Axis>& axes) {
  if (stage.stage().effect) return 1;
  const bool dense = is_dense(stage.program(), stage.stage(), axes);
  const int64_t run = dense ? iterations(axes) : estimate(axes.back().extent);
  const int64_t most = most_lanes(stage, axes.back().var);
  // Rows whose length is no multiple of the vector's start at addresses that do not suit it.
  const bool is_one_row = dense && axes.size() == all_axes(stage.stage()).size();
  const int64_t aligned = is_one_row ? std::min(most, run / kWarp) : std::gcd(run, most);
  const bool contiguous = is_mostly_contiguous(stage.program(), stage.stage(), axes.back().var);
  return stage.choose("lanes", powers_of_two(1, std::min(most, run)), contiguous ? aligned : 1);
}

std::string flatten(const StageDraft& stage, const std::vector<Axis>& axes, int64_t lanes) {
  Names loops = stage.names_of(axes);
  if (lanes == 1) return stage.fuse(loops);
  const std::string lane = loops.back();
  if (is_dense(stage.program(), stage.stage(), axes)) loops = {stage.fuse(loops)};
  stage.add(Split{loops.back(), lanes, loops.back() + ".vector", lane});
  stage.add(Vectorize{lane});
  loops.back() += ".vector";
  return stage.fuse(loops);
}

void unroll_inner(const StageDraft& stage, const Names& loops, const std::vector<int64_t>& trips,
                  int64_t copies) {
  for (size_t d = loops.size(); d-- > 0 && copies > 1; copies /= trips[d]) {
    if (trips[d] > 1) stage.add(Unroll{loops[d], trips[d] <= copies ? 0 : copies});
  }
}

void unroll_fold(const StageDraft& stage, int64_t most_copies) {
  const std::vector<Axis>& axes = stage.stage().reduction->axes;
  std::vector<int64_t> trips;
  for (const Axis& axis : axes) {
    trips.push_back(std::max<int64_t>(axis.extent.as_constant().value_or(kHuge), 1));
  }
  const int64_t length = fold_length(stage.stage());
  const int64_t whole = length <= most_copies && length == iterations(axes) ? length : 4;
  unroll_inner(
      stage, stage.names_of(axes), trips,
      stage.choose("unroll", capped({1, 2, 4, whole}, std::min(length, most_copies)), whole));
}

bool has_constant_box(const Stage& stage, TensorId tensor, const Tile& tile) {
  for (const Expr& read : loads(stage.values)) {
    if (read->tensor != tensor) continue;
    for (const Index& subscript : read->indices) {
      for (const auto& [axis, count] : tile) {
        if (!subscript.stride(axis)) return false;
      }
    }
  }
  return true;
}

int64_t box_bytes(const StageDraft& stage, TensorId tensor, const Tile& tile, int64_t pad,
                  bool transposed) {
  std::vector<Box> boxes;
  for (const Expr& read : loads(stage.stage().values)) {
    if (read->tensor != tensor) continue;
    const Box box = box_of(read, tile);
    if (boxes.empty() || !boxes.back().absorb(box)) boxes.push_back(box);
  }
  int64_t total = 0;
  for (Box& box : boxes) {
    box.extents[box.extents.size() - (transposed ? 2 : 1)] += pad;
    int64_t elements = 1;
    for (const int64_t extent : box.extents) {
      elements = std::min(elements * std::min(extent, kHuge), kHuge);
    }
    total += round_up(elements, 16);
  }
  return total * stage.program().tensor(tensor).type.bytes();
}

}  // namespace strop
