// A constant operand is laid out once, outside the call, so its copy costs nothing. Wherever a rule
// weighs packing against reading in place, these tip the scale.
#pragma once

#include <string>
#include <vector>

#include "search/space/draft.h"

namespace strop {

/// Whether there are some tensors, and all are constant inputs.
bool are_constant(const StageDraft& stage, const std::vector<TensorId>& tensors);

/// Packs each tensor at the loop, or lays it out whole if it is constant.
void copy_operands(const StageDraft& stage, const std::vector<TensorId>& tensors,
                   const std::string& loop);

}  // namespace strop
