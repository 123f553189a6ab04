// The pieces that a GPU's rules build their loop nests from.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "search/space/draft.h"

namespace strop {

using Names = std::vector<std::string>;

/// The dimensions of a block or a grid.
enum Dimension : uint8_t { kX, kY, kZ };

void bind_threads(const StageDraft& stage, const std::string& loop, int dimension);

/// Fuses the loops and binds them to x, the only dimension of a grid that takes any size. Returns
/// the name of the loop.
std::string bind_blocks(const StageDraft& stage, const Names& loops);

/// Deals a loop's iterations out to threads in turns, so that neighbours touch neighbouring memory.
/// The inner loop is the bound one.
SplitLoops deal(const StageDraft& stage, const std::string& loop, int64_t threads, int dimension);

/// The elements along the axes that a thread takes at once, up to a load of 16 bytes.
int64_t choose_lanes(const StageDraft& stage, const std::vector<Axis>& axes);

/// Makes adjacent axes into one loop over vectors, and returns its name. With several lanes, a
/// vectorized loop inside it keeps the name of the last axis.
std::string flatten(const StageDraft& stage, const std::vector<Axis>& axes, int64_t lanes);

/// Unrolls adjacent loops, from the innermost outward, into at most so many copies.
void unroll_inner(const StageDraft& stage, const Names& loops, const std::vector<int64_t>& trips,
                  int64_t copies);

/// Writes out the short loops of a reduction, or some iterations of a long one, so that several
/// loads are under way at once.
void unroll_fold(const StageDraft& stage, int64_t most_copies = 25);

/// How many iterations of each axis a block covers at once. One, for an axis that is left out.
using Tile = std::map<Var, int64_t>;

/// Whether what the tile reads of the tensor has a constant size, as shared memory needs.
bool has_constant_box(const Stage& stage, TensorId tensor, const Tile& tile);

/// The shared memory for one buffer of it.
int64_t box_bytes(const StageDraft& stage, TensorId tensor, const Tile& tile, int64_t pad,
                  bool transposed = false);

}  // namespace strop
