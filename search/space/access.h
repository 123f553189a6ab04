// What a sketch needs to know of how a stage walks its tensors.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/readers.h"

namespace strop {

/// The extent. For a symbolic one, its bound or else a typical one.
int64_t estimate(const Index& extent);

inline bool has_constant_extent(const Axis& axis) { return axis.extent.as_constant().has_value(); }

/// The product of the axes' estimated extents. It saturates far above any cache.
int64_t iterations(const std::vector<Axis>& axes);

/// The first of those with the largest estimated extent.
const Axis& longest_axis(const std::vector<Axis>& axes);

/// The axis along which the result is contiguous: the last with more than one iteration, or else
/// the last. The stage has an axis.
const Axis& last_long_axis(const Stage& stage);

/// The estimated size of a whole tensor.
int64_t footprint_bytes(const Tensor& tensor);

/// Whether a load jumps through memory as `axis` advances, neither staying nor taking one step.
bool is_strided(const Program& program, const Expr& read, Var axis);

/// Whether any of the axes that has more than one iteration moves the load.
bool moves_with(const Expr& read, const std::vector<Axis>& axes);

/// The axes with more than one iteration along which the load stays where it is.
std::vector<Axis> reuse_axes(const Expr& read, std::vector<Axis> axes);

/// Whether lanes along the axis mostly lie side by side, and are not loaded one by one.
bool is_mostly_contiguous(const Program& program, const Stage& stage, Var axis);

/// Whether each load that the axes move has them as its last dimensions, so that they can be fused
/// without a division.
bool is_dense(const Program& program, const Stage& stage, const std::vector<Axis>& axes);

/// Whether neighbouring results read overlapping stretches of the reduced axis, as in a
/// convolution.
bool is_window(const Stage& stage, const Axis& reduced);

/// What a window of symbolic size counts as.
constexpr int64_t kTypicalWindow = 3;

/// The estimated iterations that go into each of a reduction's results.
int64_t fold_length(const Stage& stage);

/// A stage's axes, by whether their iterations can run at the same time.
struct PartedAxes {
  std::vector<Axis> independent;
  std::vector<Axis> others;  ///< They are reduced, or carry a dependence.
};

PartedAxes part_axes(const Stage& stage);

std::vector<Read> reads_of(const Program& program, TensorId tensor);
std::vector<Read> reads_of(const Program& program, const Stage& producer);

}  // namespace strop
