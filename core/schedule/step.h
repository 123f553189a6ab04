#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace strop {

// A stage goes by the name of a tensor that it defines. It starts with a loop for each of its axes,
// under the axis's name, its reduced axes innermost. Each comment shows the step's text form.

/// `split m by 6 into mo mi`. The factor need not divide the extent.
///
/// With `parts 2 unit 6` the factor is only a limit, and the blocks follow the extent: they are the
/// shortest of whole units that need no more blocks than the limit does, counted up to a multiple
/// of `parts`. So that many threads get even shares at any size.
struct Split {
  std::string loop;
  int64_t factor = 1;
  std::string outer;
  std::string inner;
  int64_t parts = 0;  ///< 0 for blocks of the factor.
  int64_t unit = 0;   ///< 0 counts as 1.
  bool operator==(const Split&) const = default;
};

/// `fuse mo no into tile`. The loops are adjacent, and both reduced or both not.
struct Fuse {
  std::string outer;
  std::string inner;
  std::string fused;
  bool operator==(const Fuse&) const = default;
};

/// `reorder no k mi`. Puts these loops in this order, outermost first, in the places they hold.
struct Reorder {
  std::vector<std::string> loops;
  bool operator==(const Reorder&) const = default;
};

/// The most iterations that a vectorized loop may have.
constexpr int64_t kMostLanes = 512;

/// `vectorize ni`. The innermost loop, of bounded extent, becomes one or more vectors.
/// A reduced loop keeps a partial result in each lane. One loop may lie inside it: an unrolled
/// group of a sum's terms, which makes a dot product in each lane.
struct Vectorize {
  std::string loop;
  bool operator==(const Vectorize&) const = default;
};

/// `unroll mi` writes out a loop of bounded extent. `unroll k by 4` keeps a loop of any extent,
/// with that many iterations in each trip.
struct Unroll {
  std::string loop;
  int64_t factor = 0;  ///< 0 for the whole loop.
  bool operator==(const Unroll&) const = default;
};

/// `parallel mo`. Not for a reduced loop, or one inside another parallel loop.
struct Parallel {
  std::string loop;
  bool operator==(const Parallel&) const = default;
};

/// `inline`. A temporary that is no reduction is computed wherever it is read.
struct Inline {
  bool operator==(const Inline&) const = default;
};

/// `compute_at Y ro`. Each iteration of that loop computes the part that it reads.
struct ComputeAt {
  std::string consumer;
  std::string loop;
  bool operator==(const ComputeAt&) const = default;
};

/// `accumulate_at no`. Each iteration of the loop folds its tile in a local array, which stays in
/// registers if the tile's loops are unrolled or vectorized. Without this step, the accumulator is
/// the largest that can stay in registers.
struct AccumulateAt {
  std::string loop;
  bool operator==(const AccumulateAt&) const = default;
};

/// `pack B at kb`. Each iteration of the loop first copies what it reads of the tensor, laid out
/// in the order in which the inner loops read it.
struct Pack {
  std::string tensor;
  std::string loop;
  bool operator==(const Pack&) const = default;
};

/// `layout B`. Before any loop runs, all of an input is laid out in the order in which the stage's
/// loops read it. For a constant input that is done once, and not in each call.
struct Layout {
  std::string tensor;
  bool operator==(const Layout&) const = default;
};

/// `rfactor k by 1024 into partial`. A new stage reduces each block of the axis. Its axes are
/// `k.block`, this stage's own, then the reduced ones. This stage is left to fold over `k.block`.
/// It comes before the stage's other steps.
struct Rfactor {
  std::string axis;
  int64_t factor = 1;
  std::string partial;
  bool operator==(const Rfactor&) const = default;
};

/// `prefetch X at co ahead r by 1`. Each iteration of `loop` prefetches what it would touch of
/// the tensor, were the loop `ahead` `distance` iterations further.
struct PrefetchAt {
  std::string tensor;
  std::string loop;
  std::string ahead;
  int64_t distance = 0;
  bool operator==(const PrefetchAt&) const = default;
};

/// `bind mo to blockIdx.y`, or to `threadIdx.x`. Block loops are the outermost of a stage at the
/// top. A thread loop has a constant bound, and may be reduced: the threads then merge.
struct BindTo {
  std::string loop;
  std::string index;
  bool operator==(const BindTo&) const = default;
};

/// `share A at ko pad 4 buffers 2 transposed`. In each iteration of a loop that is outside the
/// thread loops, the block first copies the box that it reads of the tensor to shared memory.
struct Share {
  std::string tensor;
  std::string loop;
  int64_t pad = 0;          ///< Elements after each row, to spread a column over the banks.
  int64_t buffers = 0;      ///< With several, the copies run that many less one iterations ahead.
  bool transposed = false;  ///< Swaps the last two dimensions.
  bool operator==(const Share&) const = default;
};

/// `tensorize mi ni ki`. The three innermost loops of a product of two shared operands run
/// on the tensor cores of a warp, which is `threadIdx.x`.
struct Tensorize {
  std::string rows;
  std::string columns;
  std::string depth;
  bool operator==(const Tensorize&) const = default;
};

using Action =
    std::variant<Split, Fuse, Reorder, Vectorize, Unroll, Parallel, Inline, ComputeAt, AccumulateAt,
                 Pack, Rfactor, PrefetchAt, BindTo, Share, Tensorize, Layout>;

/// One directive on one stage: `C: split m by 6 into mo mi`.
struct Step {
  std::string stage;
  Action action;
  bool operator==(const Step&) const = default;
};

/// A schedule as data. With no steps it is the naive loop nest.
using Steps = std::vector<Step>;

}  // namespace strop
