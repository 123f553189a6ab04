// What a sketch needs to know of how a stage walks its tensors.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/program.h"

namespace strop {

/// The extent, or a typical one where it is symbolic.
int64_t estimate(const Index& extent);

/// The product of the axes' estimated extents. It saturates far above any cache.
int64_t iterations(const std::vector<Axis>& axes);

/// The estimated size of a whole tensor.
int64_t footprint_bytes(const Tensor& tensor);

/// Whether a load jumps through memory as `axis` advances, neither staying nor taking one step.
bool is_strided(const Program& program, const Expr& read, Var axis);

/// Whether any of the axes that has more than one iteration moves the load.
bool moves_with(const Expr& read, const std::vector<Axis>& axes);

/// The axes with more than one iteration along which the load stays where it is.
std::vector<Axis> reuse_axes(const Expr& read, std::vector<Axis> axes);

/// A load of a tensor, and the stage that it is in.
struct Read {
  const Stage* stage = nullptr;
  Expr load;
};

std::vector<Read> reads_of(const Program& program, TensorId tensor);
std::vector<Read> reads_of(const Program& program, const Stage& producer);

}  // namespace strop
