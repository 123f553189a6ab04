#pragma once

#include "search/space/contraction.h"
#include "search/space/gpu_loops.h"

namespace strop {

/// How a block walks a contraction's depth, and what it copies to shared memory at each step.
struct Staging {
  struct Operand {
    TensorId tensor{};
    int64_t pad = 0;
    bool transposed = false;
  };

  const StageDraft& stage;
  const Contraction& shape;
  std::vector<Operand> operands;
  int64_t depth = 1;  ///< The iterations in a step, not counting those of windows.
  int64_t buffers = 1;

  /// The iterations of each reduced axis in one step.
  std::vector<int64_t> steps() const;

  /// The iterations of the windows in one step, and those of the other reduced axes in all steps.
  int64_t window() const;
  int64_t whole_depth() const;

  /// `tile` is the block's part of the result.
  int64_t shared_bytes(Tile tile) const;

  /// Returns the loops over the steps. The axes' names stay with the loops within one.
  Names split_depth() const;

  void write_shares(const std::string& step) const;
};

}  // namespace strop
