#include "search/space/gpu_staging.h"

#include <algorithm>

#include "search/space/access.h"

namespace strop {
namespace {

/// A small window is taken whole, so that its overlapping reads are copied once.
int64_t window_step(const Axis& axis) {
  constexpr int64_t kLargest = 8;
  return std::clamp<int64_t>(axis.extent.as_constant().value_or(kTypicalWindow), 1, kLargest);
}

}  // namespace

std::vector<int64_t> Staging::steps() const {
  std::vector<int64_t> steps(shape.depth.size());
  int64_t left = depth;
  for (size_t d = steps.size(); d-- > 0;) {
    const Axis& axis = shape.depth[d];
    if (is_window(stage.stage(), axis)) {
      steps[d] = window_step(axis);
    } else {
      steps[d] = std::min(left, estimate(axis.extent));
      left /= steps[d];
    }
  }
  return steps;
}

int64_t Staging::window() const {
  int64_t count = 1;
  for (const Axis& axis : shape.depth)
    count *= is_window(stage.stage(), axis) ? window_step(axis) : 1;
  return count;
}

int64_t Staging::whole_depth() const {
  std::vector<Axis> axes = shape.depth;
  std::erase_if(axes, [&](const Axis& axis) { return is_window(stage.stage(), axis); });
  return iterations(axes);
}

int64_t Staging::shared_bytes(Tile tile) const {
  const std::vector<int64_t> counts = steps();
  for (size_t d = 0; d < counts.size(); ++d) tile[shape.depth[d].var] = counts[d];
  int64_t bytes = 0;
  for (const auto& [tensor, pad, transposed] : operands) {
    bytes += box_bytes(stage, tensor, tile, pad, transposed);
  }
  return bytes * buffers;
}

Names Staging::split_depth() const {
  // Copies run ahead along the innermost of the loops, so the windows' go outside.
  Names windows;
  Names loops;
  const std::vector<int64_t> counts = steps();
  for (size_t d = 0; d < counts.size(); ++d) {
    const Axis& axis = shape.depth[d];
    if (d > 0 && axis.extent == counts[d]) continue;
    const std::string outer = stage.split(stage.name_of(axis), counts[d], "step").outer;
    (is_window(stage.stage(), axis) ? windows : loops).push_back(outer);
  }
  loops.insert(loops.begin(), windows.begin(), windows.end());
  return loops;
}

void Staging::write_shares(const std::string& step) const {
  for (const auto& [tensor, pad, transposed] : operands) {
    stage.add(Share{stage.program().tensor(tensor).name, step, pad, buffers > 1 ? buffers : 0,
                    transposed});
  }
}

}  // namespace strop
