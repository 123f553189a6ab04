#include "core/lower/borrow_outputs.h"

#include <algorithm>

#include "core/schedule/readers.h"
#include "core/schedule/window_span.h"

namespace strop {
namespace {

constexpr int64_t kRegisterBytes = 2048;

/// Whether each iteration of the level computes just the elements that the host then overwrites.
bool fills_own_part(const Schedule& schedule, const Placements& placements, const Stage& producer,
                    const Stage& host, const Level& level) {
  const Domain& domain = placements.at(host.id()).domain;
  const Facts facts = domain.facts_at(depth_of(schedule, level));
  const std::map<Var, Sweep> sweeps = domain.sweeps_at(depth_of(schedule, level));
  for (size_t d = 0; d < host.axes.size(); ++d) {
    const Sweep& sweep = sweeps.at(host.axes[d].var);
    if (!sweep.exact || !spans(placements.at(producer.id()).region[d], sweep.range, facts)) {
      return false;
    }
  }
  return true;
}

/// Rows that lie far apart would compete for the cache's sets, which a compact copy's do not.
bool is_contiguous(const Region& region, const std::vector<Index>& shape) {
  bool started = false;
  for (size_t d = 0; d < shape.size(); ++d) {
    if (started && region[d].capacity != shape[d]) return false;
    started |= region[d].capacity != 1;
  }
  return true;
}

/// Whether the host reads each element only to replace it, and its other readers are done by then.
bool is_read_before_overwritten(const Schedule& schedule, const Stage& host, TensorId tensor,
                                const std::vector<Read>& reads, const Level& level) {
  return std::ranges::all_of(reads, [&](const Read& read) {
    if (read.load->tensor != tensor) return true;
    const auto& placed = schedule.nests.at(read.stage->id()).level;
    return read.stage == &host ? read.load->indices == own_subscripts(host)
                               : placed && placed->value == level;
  });
}

}  // namespace

void borrow_outputs(const Schedule& schedule, const Placements& placements,
                    const Function& function, Storages& storages) {
  const Program& program = schedule.program;
  const Readers readers(program);
  const auto is_sole_user = [&](TensorId tensor) {
    return std::ranges::count_if(storages, [&](const auto& entry) {
             return entry.second.buffer == storages.at(tensor).buffer;
           }) == 1;
  };
  for (const Stage& producer : program.stages) {
    const auto& level = schedule.nests.at(producer.id()).level;
    if (!level || program.has_output(producer)) continue;
    const Stage& host = *program.producer(level->value.stage);
    if (!host.is_map() || !program.has_output(host) || schedule.nests.at(host.id()).level) continue;

    const Tensor& temporary = program.tensor(producer.id());
    const Tensor& output = program.tensor(host.id());
    const std::optional<int64_t> size =
        function.buffer(storages.at(producer.id()).buffer).size.as_constant();
    if (temporary.type == output.type && temporary.shape == output.shape &&
        (!size || *size >= kRegisterBytes / temporary.type.bytes()) &&
        is_contiguous(placements.at(producer.id()).region, output.shape) &&
        is_read_before_overwritten(schedule, host, producer.id(), readers.of(producer),
                                   level->value) &&
        fills_own_part(schedule, placements, producer, host, level->value) &&
        is_sole_user(producer.id()) && is_sole_user(host.id())) {
      storages[producer.id()] = storages.at(host.id());
    }
  }
}

}  // namespace strop
