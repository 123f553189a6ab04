#pragma once

#include <optional>
#include <vector>

#include "core/ir/program.h"

namespace strop {

/// A reduction seen as a matrix product: matmul, convolution, column sums. Whatever its operands
/// and its operators, a tile of rows × columns in registers reuses each element that it loads.
struct Contraction {
  Axis column;              ///< The axis along which vectors lie.
  std::optional<Axis> row;  ///< An axis along which a panel is reused.
  std::vector<Axis> batch;  ///< The other axes of the result.
  std::vector<Axis> depth;  ///< The reduced axes.

  std::vector<TensorId> panels;  ///< Read along the columns and the depth: B in A × B.
  std::vector<TensorId> strips;  ///< Read along the rows and the depth, and not the columns: A.

  bool strided_columns = false;   ///< Vectors of a panel have to be gathered, unless it is packed.
  bool contiguous_depth = false;  ///< Every operand can be loaded in vectors along the depth.
};

/// A reduction with its columns along any of its axes.
Contraction contraction_along(const Program& program, const Stage& stage, const Axis& column);

/// Empty for a map, and for a reduction that is better taken a row at a time.
std::optional<Contraction> as_contraction(const Program& program, const Stage& stage);

}  // namespace strop
