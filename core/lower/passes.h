#pragma once

#include "core/ir/facts.h"
#include "core/ir/function.h"

namespace strop {

/// The facts once `slack >= 0` is known too, and those in a loop's body.
Facts given(Facts facts, const Index& slack);
Facts inside(Facts facts, const For& loop);

/// Decides what the enclosing loops and conditions decide.
/// After: no empty loop, no loop of exactly one iteration, no `min` or branch that is provable.
Stmt simplify(const Stmt& stmt, const Facts& facts);

/// What becomes of a tile that is ragged on one side.
enum class Tails : uint8_t {
  Versioned,  ///< Its other sides get versions too.
  Guarded,    ///< It keeps all its guards, which makes far less code.
};

/// Separates full tiles from ragged ones, by peeling serial loops and branching in parallel ones.
/// Before: simplified, and a tile's unrolled and vector loops have ends that vary.
/// After: in full tiles those ends are constant, and with constant sizes, in the ragged ones too.
Stmt version_tails(const Stmt& stmt, const Facts& facts, Tails tails);

/// Gives a reduction's tile that is ragged on one side a version for each number of rows or
/// vectors. Before: tails are versioned. After: such a tile has no guard, and at most one masked
/// vector a row.
Stmt size_ragged_tiles(const Stmt& stmt, const Facts& facts);

/// Turns vectorized copies that read down columns into transposes of square blocks.
/// Before: tails are versioned. After: only the edges of such a copy gather.
Stmt transpose_copies(const Stmt& stmt);

/// Writes out unrolled loops, and cuts vector loops into single vectors, which are a few registers
/// wide where they call a function.
/// After: each vector loop's capacity is its width. Only a full loop inside one is still Unrolled.
Stmt unroll(const Stmt& stmt);

/// Gives each lane of a vector loop its own copy of the buffers that the loop's body allocates.
/// Before: unrolled. After: no vector loop allocates, so its statements can run in lockstep.
Stmt privatize_lanes(const Stmt& stmt, Function& function);

/// Leaves only the numbers that processors have. A buffer keeps its type, and holds raw integers.
/// After: no value has a fraction or an odd width, and a 16-bit float is only moved or cast.
Stmt use_raw_numbers(const Stmt& stmt);

}  // namespace strop
