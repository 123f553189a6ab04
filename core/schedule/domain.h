#pragma once

#include <map>
#include <vector>

#include "core/ir/facts.h"
#include "core/schedule/schedule.h"

namespace strop {

/// A stretch of one dimension. Memory is allocated for the capacity, and loops run over the extent.
struct Window {
  Index origin;
  Index extent;    ///< It may vary with outer loops. Zero or less is empty.
  Index capacity;  ///< In size symbols alone, and a constant if any bounds the extent.
};

/// The part of a tensor that its stage computes at one time.
using Region = std::vector<Window>;

/// The values that an axis takes during one iteration of a loop.
struct Sweep {
  Range range;
  bool whole = false;  ///< Every iteration covers all of the axis.
  bool exact = true;   ///< It takes every value of the range, so iterations tile the axis.
};

/// The iterations of a loop: `var` in [0, end), but only where each guard is non-negative.
struct LoopBounds {
  Index end;
  std::vector<Index> guards;
};

/// The geometry of one stage's loops over one region.
///
/// A split that does not divide its loop leaves a constraint, `outer * factor + inner < extent`.
/// It shortens the loops in which it is affine, and guards the others, which come from fusing or
/// count blocks of a symbolic length.
/// No iteration is ever run twice or made up to fill a tile.
class Domain {
 public:
  /// `facts` hold where the stage is computed.
  Domain(const Stage& stage, const Nest& nest, const Region& region, Facts facts);

  /// Each axis in terms of the loops.
  const Substitution& axis_values() const { return axis_values_; }

  /// A bound on the loop's extent, in size symbols alone.
  const Index& capacity(Var loop) const { return windows_.at(loop).capacity; }

  /// The bounds of `loop` when, of the stage's loops, only `enclosing` are around it. They admit
  /// every valid iteration, and nothing else once the loop's relatives all enclose it.
  LoopBounds bounds(Var loop, const std::vector<Var>& enclosing) const;

  /// What holds inside the first `depth` loops.
  Facts facts_at(size_t depth) const;

  /// What each axis covers while the first `depth` loops stand still.
  std::map<Var, Sweep> sweeps_at(size_t depth) const;

 private:
  void derive_extents(const Relation& relation);
  void derive_values();

  /// Whether `var` is one of the stage's loops, and not among `enclosing`.
  bool is_free(Var var, const std::vector<Var>& enclosing) const;

  std::vector<Var> axes_;
  std::vector<Var> loops_;
  std::vector<Relation> relations_;
  Facts facts_;
  std::map<Var, Window> windows_;  ///< For axes, loops, and all that came between.
  std::map<Var, Index> lengths_;   ///< Of the blocks of each that was split.
  Substitution values_;            ///< The same, in terms of the loops and counted from the origin.
  Substitution axis_values_;
  std::vector<Index> constraints_;  ///< Each is non-negative, and falls as any loop advances.
};

/// Throws InputError if a loop's bound or position is too long a formula. Each fuse of a split
/// loop, and each stage placed in its reader, can double one.
Index require_short(Index formula);

}  // namespace strop
