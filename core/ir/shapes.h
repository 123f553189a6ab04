// Between the shapes that a program declares and those of the tensors that it is given.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/ir/program.h"

namespace strop {

/// No processor addresses more, and below it no offset or tile bound can overflow.
inline constexpr double kMostTensorBytes = 0x1p56;

inline constexpr int64_t kUnknownSize = -1;

/// The shape that a parameter is given, which has its rank, or null.
using GivenShape = std::function<const std::vector<int64_t>*(size_t parameter)>;

/// Sets those of `sizes`, in the order of `Program::sizes`, that are unknown and follow from the
/// shapes: an extent settles its one unknown size if it is linear in it, as `2 * N + 1` is.
/// The first such extent wins, even if it fits no value exactly, so the caller must check them all.
void solve_sizes(const Program& program, const GivenShape& given, std::span<int64_t> sizes);

/// As in `(M, K + 1)`.
std::string declared_shape(const Program& program, const Tensor& tensor);

}  // namespace strop
