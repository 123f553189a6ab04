#include "search/space/stage_graph.h"

#include <algorithm>

#include "core/schedule/apply.h"
#include "core/schedule/obstacles.h"
#include "search/space/access.h"

namespace strop {
namespace {

/// Whether it is the same for every element, and so is computed once.
bool is_fixed(const Expr& value) {
  return !any_node(value, [](const Expr& node) {
    return is_access(node) || std::ranges::any_of(node->indices, [](const Index& index) {
             return !index.terms().empty();
           });
  });
}

}  // namespace

std::vector<const Stage*> stages_of(const Program& program) {
  std::vector<const Stage*> stages;
  stages.reserve(program.stages.size());
  for (const Stage& stage : program.stages) stages.push_back(&stage);
  return stages;
}

bool is_costly(const Expr& value) {
  return any_node(value, [](const Expr& node) {
    return (node->op == Op::Call || node->op == Op::Div) && !is_fixed(node);
  });
}

bool is_ordered(const Stage& stage) {
  return stage.effect || (stage.reduction && stage.reduction->reducer.is_ordered());
}

bool folds_short_rows(const Draft& draft, const Stage& stage) {
  return stage.reduction && !stage.axes.empty() &&
         2 * estimate(stage.reduction->axes.back().extent) <=
             draft.target.lanes(draft.program.lane_type(stage));
}

std::optional<Contraction> as_tiled(const Program& program, const Stage& stage) {
  if (!stage.reduction || !plain_operation(stage.reduction->reducer)) return std::nullopt;
  return as_contraction(program, stage);
}

std::vector<const Stage*> reductions_under(const Program& program, const Stage& stage) {
  std::vector<const Stage*> reductions;
  if (!stage.is_map()) return reductions;
  for (const Expr& read : loads(stage)) {
    const Stage* producer = program.producer(read->tensor);
    if (producer != nullptr && producer->reduction && !program.has_output(*producer) &&
        read->indices == own_subscripts(stage) &&
        std::ranges::equal(producer->axes, stage.axes, {}, &Axis::extent, &Axis::extent) &&
        reads_of(program, *producer).size() == 1 && !need_to_stay_whole(program, *producer)) {
      reductions.push_back(producer);
    }
  }
  return reductions;
}

const Stage* contraction_under(const Program& program, const Stage& stage) {
  for (const Stage* reduction : reductions_under(program, stage)) {
    if (as_tiled(program, *reduction)) return reduction;
  }
  return nullptr;
}

void rewrite_graph(Draft& draft, const std::function<void(Draft&, const Stage&)>& rule) {
  // One schedule takes all the steps, as making one for each would take quadratic time.
  Schedule schedule = apply_steps(draft.program, {});
  const std::vector<Stage> stages = draft.program.stages;
  for (const Stage& original : stages) {
    const size_t before = draft.steps.size();
    rule(draft, *draft.program.producer(original.id()));
    if (draft.steps.size() == before) continue;
    std::swap(schedule.program, draft.program);
    try {
      const Step& step = draft.steps.back();
      const StageEditor editor(schedule, step.stage, before);
      std::visit([&](const auto& action) { strop::apply(action, editor); }, step.action);
    } catch (const InputError&) {
      draft.steps.pop_back();
    }
    std::swap(schedule.program, draft.program);
  }
  draft.program = make_schedule(draft.program, {}).program;
}

void inline_stages(Draft& draft, bool (*pays)(Draft&, const Stage&)) {
  constexpr int64_t kHeaviest = 200;
  rewrite_graph(draft, [pays](Draft& current, const Stage& stage) {
    if (!stage.is_map() || current.program.has_output(stage) ||
        stage.values[0]->weight > kHeaviest || need_to_stay_whole(current.program, stage)) {
      return;
    }
    if (stage.values[0]->weight == 1 || pays(current, stage)) {
      StageDraft(current, stage).add(Inline{});
    }
  });
}

}  // namespace strop
