#include "search/space/gpu_sketch.h"

#include <algorithm>

#include "core/lower/lower.h"
#include "core/schedule/schedule.h"
#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_budget.h"
#include "search/space/gpu_map_rule.h"
#include "search/space/gpu_patch_rule.h"
#include "search/space/gpu_row_rule.h"
#include "search/space/gpu_tile_rule.h"
#include "search/space/stage_graph.h"

namespace strop {
namespace {

using Stages = std::vector<const Stage*>;

/// The part of a row that is worth a block of its own.
constexpr int64_t kRowPart = 8192;

/// Who works on one result of a stage.
enum class Pattern : uint8_t {
  Tiles,    ///< Operands are reused along two axes, so a thread has many results.
  Rows,     ///< The operands of one result are consecutive, so it has many threads.
  Threads,  ///< Neighbouring results read neighbouring memory, or little of it.
};

bool is_short(const Stage& reduction) { return fold_length(reduction) < kWarp / 2; }

Pattern pattern_of(const Program& program, const Stage& stage) {
  if (!stage.reduction || is_ordered(stage)) return Pattern::Threads;
  if (const std::optional<Contraction> shape = as_contraction(program, stage)) {
    return shape->row && as_tiled(program, stage) ? Pattern::Tiles : Pattern::Threads;
  }
  const bool slides = is_window(stage, stage.reduction->axes.back());
  return !stage.axes.empty() && (slides || is_short(stage)) ? Pattern::Threads : Pattern::Rows;
}

/// A tile shares such a load as it is, and tensor cores may take it.
bool is_converted_load(const Expr& value) {
  const bool converts = value->op == Op::Cast
                            ? value->type.bits > value->operands[0]->type.bits
                            : value->op == Op::Call && value->builtin->name == "tf32";
  return converts && value->operands[0]->op == Op::Load;
}

/// Memory and launches cost a GPU more than arithmetic does, so it repeats more than a processor.
bool should_inline(Draft& draft, const Stage& stage) {
  constexpr int64_t kMostRepeatedWeight = 256;
  const Expr& value = stage.values[0];
  if (is_converted_load(value)) return true;
  int64_t readings = 0;
  bool repeats = false;
  for (const auto& [reader, load] : reads_of(draft.program, stage.id())) {
    if (reader->effect) return false;
    const bool reused = !reuse_axes(load, all_axes(*reader)).empty();
    if (reused && (is_costly(value) || pattern_of(draft.program, *reader) == Pattern::Tiles)) {
      return false;
    }
    repeats |= reused || ++readings > 1;
  }
  const bool is_light = readings * value->weight <= kMostRepeatedWeight;
  return !repeats || StageDraft(draft, stage).decide("inline", is_light);
}

/// Where there are few results, a symbolic depth is probably a long one.
int64_t likely_depth(const std::vector<Axis>& depth, int64_t results) {
  constexpr int64_t kTypicalElements = 1 << 19;
  const bool is_known = std::ranges::all_of(depth, has_constant_extent);
  return std::max(iterations(depth), is_known ? 1 : kTypicalElements / results);
}

/// Gives blocks partial results of a long reduction that has too few results to fill the device.
void split_for_blocks(Draft& draft, const Stage& stage) {
  if (!stage.reduction || is_ordered(stage)) return;
  const std::vector<Axis>& axes = stage.reduction->axes;
  const Axis& longest = longest_axis(axes);
  const Pattern pattern = pattern_of(draft.program, stage);
  const int64_t results = iterations(stage.axes);
  const int64_t in_block = pattern == Pattern::Tiles ? 1024 : pattern == Pattern::Rows ? 1 : 128;
  const int64_t blocks = ceil_div(results, in_block);
  const int64_t fill = blocks_to_fill(*draft.target.gpu);
  if (blocks >= fill || !std::ranges::all_of(stage.axes, has_constant_extent)) return;

  const int64_t depth = likely_depth(axes, results);
  const int64_t extent = ceil_div(depth, ceil_div(iterations(axes), estimate(longest.extent)));
  const int64_t most =
      std::min({depth / (pattern == Pattern::Rows ? kRowPart : 256), extent, 16 * fill});
  const auto part = [&](int64_t parts) {
    return round_up(ceil_div(extent, parts), &longest == &axes.back() ? 64 : 1);
  };
  std::vector<int64_t> options = powers_of_two(1, (most + 1) / 2);
  // A ragged last part would put a guard in a tile's innermost loop.
  std::erase_if(options, [&](int64_t parts) {
    return parts > 1 && pattern == Pattern::Tiles && floor_mod(longest.extent, part(parts)) != 0;
  });
  const StageDraft own(draft, stage);
  const int64_t parts = own.choose("parts", options, 4 * fill / blocks);
  if (parts > 1) own.rfactor(longest, part(parts));
}

/// Without the members for which a block has no room, or none if blocks would be too few.
RowGroup block_row_group(Draft& draft, const Stage& host, Stages candidates) {
  RowGroup group = find_row_group(draft, host, candidates, draft_gpu_rows);
  const auto too_large = std::ranges::find_if(group.members, [&](const Stage* member) {
    return !fits_in_block(draft, *member, group.row_axes);
  });
  if (too_large != group.members.end()) {
    std::erase(candidates, *too_large);
    return block_row_group(draft, host, candidates);
  }
  const std::vector<Axis> axes = all_axes(host);
  const auto first_inner = axes.begin() + static_cast<ptrdiff_t>(group.row_axes);
  const int64_t rows = iterations({axes.begin(), first_inner});
  const bool starves = !group.members.empty() && first_inner != axes.end() &&
                       rows < blocks_to_fill(*draft.target.gpu) &&
                       likely_depth({first_inner, axes.end()}, rows) >= 4 * kRowPart;
  const bool splits = starves && !StageDraft(draft, host).decide("one_launch", false);
  return splits ? find_row_group(draft, host, {}, draft_gpu_rows) : group;
}

/// A map takes into its launch the reduction that it alone reads. Returns that, or null.
const Stage* draft_with_reduction(Draft& draft, const Stage& host) {
  const Program& program = draft.program;
  const StageDraft own(draft, host);
  for (const Stage* reduction : reductions_under(program, host)) {
    const Pattern pattern = pattern_of(program, *reduction);
    if (pattern == Pattern::Tiles) {
      if (!own.decide("fuse", true)) return nullptr;
      draft_gpu_tiles(draft, *reduction, *as_contraction(program, *reduction), &host);
      return reduction;
    }
    if (pattern == Pattern::Threads && !host.axes.empty() && fold_length(*reduction) < 2 * kWarp) {
      if (!own.decide("fuse", true)) return nullptr;
      draft_gpu_map(draft, host, reduction);
      return reduction;
    }
  }
  return nullptr;
}

/// Writes the launch of `host`, and returns the other stages that run in it.
Stages draft_launch(Draft& draft, const Stage& host, const Stages& candidates) {
  const Pattern pattern = pattern_of(draft.program, host);
  if (pattern == Pattern::Tiles) {
    draft_gpu_tiles(draft, host, *as_contraction(draft.program, host), nullptr);
    return {};
  }
  if (const Stage* reduction = draft_with_reduction(draft, host)) return {reduction};
  if (pattern == Pattern::Rows || host.is_map()) {
    const RowGroup group = block_row_group(draft, host, candidates);
    if (pattern == Pattern::Rows || !group.members.empty()) {
      draft_gpu_rows(draft, group);
      return group.members;
    }
  }
  if (!draft_gpu_patches(draft, host)) draft_gpu_map(draft, host, nullptr);
  return {};
}

/// The same, but a launch that does not lower gives way to the plainest parallel one, and only if
/// that fails too, to one thread.
Stages draft_sound_launch(Draft& draft, const Stage& host, const Stages& candidates) {
  const size_t before = draft.steps.size();
  const auto keep_if_sound = [&] {
    const Steps added(draft.steps.begin() + static_cast<ptrdiff_t>(before), draft.steps.end());
    if (can_lower(draft.program, added, draft.target)) return true;
    draft.steps.resize(before);
    return false;
  };
  Stages members = draft_launch(draft, host, candidates);
  if (keep_if_sound()) return members;
  draft_gpu_map(draft, host, nullptr);
  keep_if_sound();
  return {};
}

Steps draft_launches(const Program& program, const Target& target, Chooser& chooser,
                     Stages (*rule)(Draft&, const Stage&, const Stages&)) {
  Draft draft{make_schedule(program, {}).program, target, chooser};
  inline_stages(draft, should_inline);
  rewrite_graph(draft, split_for_blocks);
  for (Stages left = stages_of(draft.program); !left.empty();) {
    const Stage& host = *left.back();
    left.pop_back();
    for (const Stage* member : rule(draft, host, left)) std::erase(left, member);
  }
  return draft.steps;
}

}  // namespace

Steps gpu_sketch(const Program& program, const Target& target, Chooser& chooser) {
  return draft_launches(program, target, chooser, draft_launch);
}

Steps default_gpu_schedule(const Program& program, const Target& target) {
  PreferredChooser chooser;
  Steps steps = gpu_sketch(program, target, chooser);
  if (can_lower(program, steps, target)) return steps;
  return draft_launches(program, target, chooser, draft_sound_launch);
}

}  // namespace strop
