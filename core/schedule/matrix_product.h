#pragma once

#include <array>
#include <optional>

#include "core/schedule/shared_tiles.h"

namespace strop {

/// The two loads of a sum of products that tensor cores can take: both float16 or both bfloat16,
/// multiplied and summed in that type or in float32; or both float32, and each inside a `tf32`.
std::optional<std::array<Expr, 2>> matrix_factors(const Stage& stage);

/// The elements of that type in a row of one of `ldmatrix`'s matrices.
inline int64_t matrix_row(Type type) { return 16 / type.bytes(); }

/// One factor of a tensorized stage.
struct MatrixOperand {
  Expr read;  ///< In the stage's axes.
  SharedTile tile;
  bool depth_is_contiguous = false;  ///< In shared memory.
};

/// The factor that moves with the rows, and then the one that moves with the columns.
/// Throws InputError, with the reason, unless the nest is one that tensor cores can run.
std::array<MatrixOperand, 2> matrix_operands(const Program& program, const Stage& stage,
                                             const Nest& nest, const Domain& domain);

}  // namespace strop
