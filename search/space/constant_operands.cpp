#include "search/space/constant_operands.h"

#include <algorithm>

#include "core/ir/constant_inputs.h"

namespace strop {

bool are_constant(const StageDraft& stage, const std::vector<TensorId>& tensors) {
  return !tensors.empty() && std::ranges::all_of(tensors, [&](TensorId tensor) {
    return is_constant_input(stage.program(), tensor);
  });
}

void copy_operands(const StageDraft& stage, const std::vector<TensorId>& tensors,
                   const std::string& loop) {
  for (const TensorId tensor : tensors) {
    const std::string& name = stage.program().tensor(tensor).name;
    stage.add(is_constant_input(stage.program(), tensor) ? Action(Layout{name}) : Pack{name, loop});
  }
}

}  // namespace strop
