#include "core/schedule/readers.h"

#include <algorithm>

namespace strop {

Readers::Readers(const Program& program) {
  std::map<TensorId, std::vector<Read>*> by_result;
  for (const Stage& stage : program.stages) {
    for (const TensorId result : stage.results) by_result[result] = &reads_[stage.id()];
    for (const Expr& load : loads(stage)) {
      const auto reads = by_result.find(load->tensor);
      if (reads != by_result.end()) reads->second->push_back({&stage, load});
    }
    whole_.merge(whole_reads(stage));
  }
}

bool Readers::need_all_of(const Stage& producer) const {
  return std::ranges::any_of(producer.results, [&](TensorId id) { return whole_.contains(id); });
}

}  // namespace strop
