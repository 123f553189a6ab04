#include "core/lower/overwrites.h"

#include <algorithm>

namespace strop {
namespace {

/// Stages at the top run in the program's order.
bool others_finish_reading(const Schedule& schedule, TensorId old, const Stage& writer) {
  return std::ranges::all_of(schedule.program.stages, [&](const Stage& stage) {
    return &stage == &writer || !tensors_read(stage).contains(old) ||
           &outermost_host(schedule, stage) < &outermost_host(schedule, writer);
  });
}

/// Whether an effect needs `old` for nothing but the starting values of `result`.
bool only_starts_from(const Stage& writer, TensorId old, TensorId result) {
  Stage rest = writer;
  rest.effect->earlier[std::ranges::find(writer.results, result) - writer.results.begin()].reset();
  return !tensors_read(rest).contains(old);
}

/// Whether a map or a reduction reads each element of `old` just before it first writes its place.
bool reads_in_step(const Stage& writer, TensorId old) {
  if (whole_reads(writer).contains(old)) return false;
  if (writer.reduction && std::ranges::count(loads(writer.values), old, &ExprNode::tensor) > 0) {
    return false;
  }
  return std::ranges::all_of(loads(writer), [&](const Expr& read) {
    return read->tensor != old || read->indices == own_subscripts(writer);
  });
}

bool can_overwrite(const Schedule& schedule, TensorId old, TensorId result) {
  const Stage& writer = *schedule.program.producer(result);
  // A shared box may reach into what another block writes.
  const auto shares_old = [&](const auto& share) { return share.value.tensor == old; };
  return others_finish_reading(schedule, old, writer) &&
         std::ranges::none_of(schedule.nests.at(writer.id()).shares, shares_old) &&
         (writer.effect ? only_starts_from(writer, old, result) : reads_in_step(writer, old));
}

}  // namespace

std::map<TensorId, TensorId> find_overwrites(const Schedule& schedule) {
  const Program& program = schedule.program;
  std::map<TensorId, TensorId> later;
  std::map<TensorId, TensorId> earlier;
  for (const Stage& stage : program.stages) {
    for (size_t i = 0; stage.effect && i < stage.results.size(); ++i) {
      const std::optional<TensorId> old = stage.effect->earlier[i];
      if (old && program.producer(*old) != nullptr && !program.is_output(*old) &&
          can_overwrite(schedule, *old, stage.results[i])) {
        later[*old] = stage.results[i];
        earlier[stage.results[i]] = *old;
      }
    }
  }
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read || !parameter.written) continue;
    TensorId first = *parameter.written;
    while (earlier.contains(first)) first = earlier.at(first);
    if (can_overwrite(schedule, *parameter.read, first)) later[*parameter.read] = first;
  }
  return later;
}

}  // namespace strop
