#include "core/schedule/apply.h"

#include <algorithm>

#include "core/support/text.h"

namespace strop {

StageEditor::StageEditor(Schedule& schedule, const std::string& stage_name, size_t step)
    : schedule_(schedule), step_(step) {
  for (const Stage& stage : program().stages) {
    id_ = stage.id();
    for (const TensorId result : stage.results) {
      if (program().tensor(result).name == stage_name) return;
    }
  }
  std::vector<std::string> names;
  for (const Stage& stage : program().stages) names.push_back(program().tensor(stage.id()).name);
  throw InputError("there is no stage `{}`: the stages are {}", stage_name, quoted_list(names));
}

Stage& StageEditor::stage() const { return *std::ranges::find(program().stages, id_, &Stage::id); }

size_t StageEditor::find_loop(const std::string& loop_name) const {
  std::vector<std::string> names;
  for (const Loop& loop : nest().loops) {
    if (program().name_of(loop.var) == loop_name) return names.size();
    names.push_back(program().name_of(loop.var));
  }
  throw InputError("`{}` has no loop `{}`: it has {}", name(), loop_name, quoted_list(names));
}

Var StageEditor::new_loop_var(const std::string& loop_name) const {
  for (const Loop& loop : nest().loops) {
    if (program().name_of(loop.var) == loop_name) {
      throw InputError("`{}` already has a loop `{}`", name(), loop_name);
    }
  }
  return program().add_var(loop_name);
}

std::string StageEditor::attachment(Var loop) const {
  for (const auto& [other, other_nest] : schedule_.nests) {
    if (other_nest.level && other_nest.level->value == Level{id_, loop}) {
      return fmt::format("`{}` is computed at it", program().tensor(other).name);
    }
  }
  if (nest().accumulator && nest().accumulator->value == loop) return "the accumulator is at it";
  for (const auto& [pack, step] : nest().packs) {
    if (pack.loop == loop) {
      return fmt::format("`{}` is packed at it", program().tensor(pack.tensor).name);
    }
  }
  for (const auto& [share, step] : nest().shares) {
    if (share.loop == loop) {
      return fmt::format("`{}` is shared at it", program().tensor(share.tensor).name);
    }
  }
  for (const auto& [prefetch, step] : nest().prefetches) {
    if (prefetch.loop == loop || prefetch.ahead == loop) return "a prefetch refers to it";
  }
  return "";
}

void StageEditor::require_independent(const Loop& loop, std::string_view action) const {
  if (!loop.dependence) return;
  const std::string& loop_name = program().name_of(loop.var);
  const std::string& carrier = program().tensor(*loop.dependence).name;
  if (loop.reduced) {
    throw InputError(
        "`{}` cannot be {}: the reducer of `{}` has no merge, so it takes its inputs in order",
        loop_name, action, carrier);
  }
  throw InputError(
      "`{}` cannot be {}: it carries a dependence, as its iterations may touch the same elements "
      "of `{}`",
      loop_name, action, carrier);
}

Nest plain_nest(const Stage& stage) {
  Nest nest;
  for (const Axis& axis : all_axes(stage)) {
    Loop loop{.var = axis.var, .reduced = nest.loops.size() >= stage.axes.size()};
    if (stage.effect) loop.dependence = dependence_along(stage, axis.var);
    if (loop.reduced && stage.reduction->reducer.is_ordered()) loop.dependence = stage.id();
    nest.loops.push_back(loop);
  }
  return nest;
}

void check_factor(int64_t factor, int64_t least) {
  constexpr int64_t kLargest = int64_t{1} << 30;
  if (factor < least || factor > kLargest) {
    throw InputError("{} is not between {} and {}", factor, least, kLargest);
  }
}

}  // namespace strop
