#include "search/space/dot_groups.h"

#include "core/target/dot_product.h"
#include "search/space/access.h"

namespace strop {
namespace {

const DotInstruction* dot_instruction(const StageDraft& stage) {
  const Stage& sum = stage.stage();
  if (!sum.reduction || plain_operation(sum.reduction->reducer) != Op::Add) return nullptr;
  const std::optional<DotProduct> dot = as_dot_product(sum.values[0], stage.target().isa);
  return dot ? dot->instruction : nullptr;
}

}  // namespace

int64_t choose_dot_group(const StageDraft& stage, const Axis& depth) {
  const DotInstruction* instruction = dot_instruction(stage);
  if (instruction == nullptr || estimate(depth.extent) < instruction->group()) return 1;
  return stage.decide("dot_instruction", true) ? instruction->group() : 1;
}

bool multiplies_and_adds(const StageDraft& stage) {
  const DotInstruction* instruction = dot_instruction(stage);
  return instruction != nullptr ? instruction->accumulates : stage.target().isa.fma;
}

std::vector<std::string> split_dot_group(const StageDraft& stage, std::string& loop, int64_t size) {
  if (size == 1) return {};
  const SplitLoops loops = stage.split(loop, size, "dot");
  stage.add(Unroll{loops.inner});
  loop = loops.outer;
  return {loops.inner};
}

}  // namespace strop
