#pragma once

#include <cstddef>
#include <cstdint>

namespace strop {

// What a front end refuses at once, so that no input exhausts the stack, memory or the user's
// patience further down. `docs/limits.md` lists them.

/// Before and after a template is filled.
constexpr size_t kMaxSourceBytes = size_t{1} << 20;

/// In one kernel.
constexpr size_t kMaxStatements = 1000;

/// Inputs, outputs, arguments or `where` clauses.
constexpr size_t kMaxListItems = 1000;

/// The size symbols of a kernel.
constexpr size_t kMaxSizes = 256;

/// The dimensions of a tensor.
constexpr size_t kMaxRank = 16;

/// The indices of a statement, reduced ones included.
constexpr size_t kMaxIndices = 32;

/// Brackets, prefix operators and conditionals inside one another.
constexpr int kMaxNesting = 200;

/// The operations on the longest path through an expression, with named subexpressions written out.
constexpr int kMaxDepth = 1000;

/// The nodes of an expression, with named subexpressions written out.
constexpr int64_t kMaxWeight = 20000;

/// The atoms of a subscript or an extent, once it is multiplied out.
constexpr int64_t kMaxIndexAtoms = 256;

/// `min`, `max`, products and divisions inside one another, in an extent. Proofs about one take
/// time that grows steeply with this.
constexpr int kMaxExtentNesting = 32;

}  // namespace strop
