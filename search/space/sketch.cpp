#include "search/space/sketch.h"

#include <algorithm>

#include "core/schedule/obstacles.h"
#include "core/schedule/schedule.h"
#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/lane_rule.h"
#include "search/space/row_rule.h"
#include "search/space/tile_rule.h"

namespace strop {
namespace {

class PreferredChooser : public Chooser {
 public:
  int64_t choose(const Choice& choice) override { return choice.preferred; }
};

bool is_costly(const Expr& value) {
  bool costly = false;
  visit(value, [&](const Expr& node) { costly |= node->op == Op::Call || node->op == Op::Div; });
  return costly;
}

/// Whether some of its loops may have to run in order.
bool is_ordered(const Stage& stage) {
  return stage.effect || (stage.reduction && stage.reduction->reducer.is_ordered());
}

/// Register tiles are sized for one accumulator, and a step of one instruction.
std::optional<Contraction> as_tiled(const Program& program, const Stage& stage) {
  if (!stage.reduction || !plain_operation(stage.reduction->reducer)) return std::nullopt;
  return as_contraction(program, stage);
}

/// A pooling window would leave most lanes empty, so the results take the lanes instead.
bool folds_short_rows(const Draft& draft, const Stage& stage) {
  return stage.reduction && !stage.axes.empty() &&
         2 * estimate(stage.reduction->axes.back().extent) <=
             draft.target.lanes(draft.program.lane_type(stage));
}

/// A temporary map is inlined if each of its elements is read once, and kept if a reader would
/// compute it over and over. Between the two, the search decides.
bool should_inline(Draft& draft, const Stage& stage) {
  constexpr int64_t kHeaviest = 200;
  if (!stage.is_map() || draft.program.has_output(stage) || stage.values[0]->weight > kHeaviest ||
      need_to_stay_whole(draft.program, stage)) {
    return false;
  }
  if (stage.values[0]->weight == 1) return true;
  int64_t readings = 0;
  for (const auto& [reader, load] : reads_of(draft.program, stage.id())) {
    if (reader->effect || !reuse_axes(load, all_axes(*reader)).empty()) return false;
    ++readings;
  }
  return readings == 1 || StageDraft(draft, stage).decide("inline", !is_costly(stage.values[0]));
}

/// Gives threads partial results of a long reduction that has too few results to share out.
void split_for_threads(Draft& draft, const Stage& stage) {
  const int threads = draft.target.threads;
  if (!stage.reduction || is_ordered(stage) || iterations(stage.axes) >= threads) return;
  const StageDraft own(draft, stage);
  const std::vector<Axis>& axes = stage.reduction->axes;
  const auto longest =
      std::ranges::max_element(axes, {}, [](const Axis& axis) { return estimate(axis.extent); });
  if (!longest->extent.as_constant() || !own.decide_on_threads(iterations(axes), "rfactor")) return;
  const int64_t unit = &*longest == &axes.back() ? 256 : 1;
  const int64_t block = round_up(ceil_div(estimate(longest->extent), threads), unit);
  own.add(
      Rfactor{own.name_of(*longest), std::min(block, int64_t{1} << 30), own.name() + ".partial"});
}

/// Applies a rule that changes the stage graph to each stage in turn.
void rewrite_graph(Draft& draft, void (*rule)(Draft&, const Stage&)) {
  const std::vector<Stage> stages = draft.program.stages;
  for (const Stage& original : stages) {
    const size_t before = draft.steps.size();
    rule(draft, *draft.program.producer(original.id()));
    if (draft.steps.size() == before) continue;
    if (is_legal(draft.program, {draft.steps.back()})) {
      draft.program = make_schedule(draft.program, {draft.steps.back()}).program;
    } else {
      draft.steps.pop_back();
    }
  }
}

/// The contraction that `stage` alone reads, element for element, if `stage` is a map.
const Stage* contraction_under(const Program& program, const Stage& stage) {
  if (!stage.is_map()) return nullptr;
  for (const Expr& read : loads(stage)) {
    const Stage* producer = program.producer(read->tensor);
    if (producer != nullptr && !program.is_output(read->tensor) &&
        read->indices == own_subscripts(stage) &&
        program.tensor(read->tensor).shape == program.tensor(stage.id()).shape &&
        reads_of(program, read->tensor).size() == 1 && as_tiled(program, *producer) &&
        !need_to_stay_whole(program, *producer)) {
      return producer;
    }
  }
  return nullptr;
}

/// An output joins a group only if the group's rows turn out to cover it exactly once.
RowGroup legal_row_group(const Draft& draft, const Stage& host,
                         std::vector<const Stage*> candidates) {
  const Program& program = draft.program;
  std::erase_if(candidates, [&](const Stage* stage) {
    return is_ordered(*stage) || need_to_stay_whole(program, *stage) ||
           as_contraction(program, *stage) || contraction_under(program, *stage) != nullptr;
  });
  RowGroup group = find_row_group(program, host, candidates);
  const auto is_output = [&](const Stage* stage) { return program.has_output(*stage); };
  if (std::ranges::none_of(group.members, is_output)) return group;

  PreferredChooser chooser;
  Draft rehearsal{program, draft.target, chooser};
  draft_rows(rehearsal, group);
  if (is_legal(program, rehearsal.steps)) return group;
  std::erase_if(candidates, is_output);
  return find_row_group(program, host, candidates);
}

/// From the outputs backward, each stage that is not yet placed hosts those that suit it.
void draft_loops(Draft& draft) {
  const Program& program = draft.program;
  std::vector<const Stage*> left;
  left.reserve(program.stages.size());
  for (const Stage& stage : program.stages) left.push_back(&stage);

  while (!left.empty()) {
    const Stage& host = *left.back();
    left.pop_back();
    if (const std::optional<Contraction> shape = as_tiled(program, host)) {
      draft_tiles(draft, host, *shape, nullptr);
    } else if (is_ordered(host) || as_contraction(program, host) || folds_short_rows(draft, host)) {
      draft_lanes(draft, host);
    } else if (const Stage* producer = contraction_under(program, host)) {
      draft_tiles(draft, *producer, *as_contraction(program, *producer), &host);
      std::erase(left, producer);
    } else {
      const RowGroup group = legal_row_group(draft, host, left);
      draft_rows(draft, group);
      for (const Stage* member : group.members) std::erase(left, member);
    }
  }
}

}  // namespace

Steps sketch(const Program& program, const Target& target, Chooser& chooser) {
  Draft draft{make_schedule(program, {}).program, target, chooser};
  rewrite_graph(draft, [](Draft& current, const Stage& stage) {
    if (should_inline(current, stage)) StageDraft(current, stage).add(Inline{});
  });
  rewrite_graph(draft, split_for_threads);
  draft_loops(draft);
  return draft.steps;
}

Steps default_schedule(const Program& program, const Target& target) {
  PreferredChooser chooser;
  const Steps steps = sketch(program, target, chooser);
  // The rules do not promise legality for every graph, and the plain nest always runs.
  return is_legal(program, steps) ? steps : Steps{};
}

}  // namespace strop
