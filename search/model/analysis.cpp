#include "search/model/analysis.h"

#include "core/lower/lower.h"
#include "search/model/instructions.h"
#include "search/model/traffic.h"

namespace strop {

double Analysis::total(double LoopWork::* count) const {
  double sum = 0;
  for (const LoopWork& loop : loops) sum += loop.*count;
  return sum;
}

Caches modelled_caches(const Target& target) {
  if (!target.gpu || target.gpu->is_processor) return target.caches;
  constexpr int64_t kLastLevel = int64_t{16} << 20;
  return {.line = 32, .l1 = int64_t{64} << 10, .l2 = kLastLevel, .l3 = kLastLevel};
}

Analysis analyze(const Program& program, const Steps& steps, const Target& target) {
  const Function function = outline(program, steps, target);
  const RunTree tree = count_runs(function, target.threads);
  const RegisterBuffers registers = register_buffers(function, tree, target);

  Analysis analysis;
  const RunTree* busiest = count_instructions(function, tree, registers, target, analysis);
  count_traffic(function, tree, registers, modelled_caches(target), busiest, analysis);
  return analysis;
}

}  // namespace strop
