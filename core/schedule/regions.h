#pragma once

#include <map>

#include "core/schedule/domain.h"

namespace strop {

/// Where a stage's loops run.
struct Placement {
  Region region;
  Domain domain;
};

/// The formulas of a stage's loops have grown too long, or their numbers too large.
class RegionError : public InputError {
 public:
  RegionError(const std::string& name, const std::string& cause)
      : InputError("in the loops of `{}`, {}", name, cause), stage(name) {}

  std::string stage;
};

using Placements = std::map<TensorId, Placement>;

/// Each size symbol is non-negative.
Facts size_facts(const Program& program);

/// What a scheduled nest may rely on besides: no axis is empty. A kernel that meets an empty one
/// runs the plain nest instead.
Facts nonempty_facts(const Program& program);

/// Finds the region that each stage computes: all of its tensor at the top, and at a loop, a box
/// round what one iteration reads. Every reader of a stage that is at a loop must be inside it.
Placements infer_regions(const Schedule& schedule, const Facts& facts);

/// The number of loops of the level's stage that enclose the level.
size_t depth_of(const Schedule& schedule, const Level& level);

}  // namespace strop
