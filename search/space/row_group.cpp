#include "search/space/row_group.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/schedule/schedule.h"
#include "search/space/access.h"
#include "search/space/stage_graph.h"

namespace strop {
namespace {

/// Whether the load takes the reader's own row. An output has to be read whole, too.
bool reads_own_row(const Program& program, const Stage& producer, const Read& read,
                   size_t row_axes) {
  const std::vector<Axis> axes = all_axes(*read.stage);
  const size_t checked = program.has_output(producer) ? producer.axes.size() : row_axes;
  for (size_t d = 0; d < checked; ++d) {
    const auto axis = std::ranges::find(axes, read.load->indices[d].as_var(), &Axis::var);
    if (axis == axes.end() || axis->extent != producer.axes[d].extent) return false;
    const auto position = static_cast<size_t>(axis - axes.begin());
    if (d < row_axes ? position != d : position < row_axes) return false;
  }
  return true;
}

bool has_rows(const Draft& draft, const Stage& host, const Stage& stage) {
  const bool pools =
      !draft.target.gpu && stage.axes.size() == host.axes.size() && folds_short_rows(draft, stage);
  return !pools && !is_ordered(stage) && !as_contraction(draft.program, stage) &&
         contraction_under(draft.program, stage) == nullptr;
}

RowGroup group_by(const Draft& draft, const Readers& readers, const Stage& host,
                  const std::vector<const Stage*>& candidates, size_t row_axes) {
  const Program& program = draft.program;
  RowGroup group{.host = &host, .row_axes = row_axes};
  std::set<const Stage*> inside{&host};
  for (const Stage* stage : std::views::reverse(candidates)) {
    const std::vector<Read>& reads = readers.of(*stage);
    const auto is_inside = [&](const Read& read) { return inside.contains(read.stage); };
    if (reads.empty() || !std::ranges::all_of(reads, is_inside) || stage->axes.size() < row_axes ||
        readers.need_all_of(*stage) || !has_rows(draft, host, *stage)) {
      continue;
    }
    const auto fits = [&](const Read& read) {
      return reads_own_row(program, *stage, read, row_axes);
    };
    if (std::ranges::all_of(reads, fits)) {
      inside.insert(stage);
      group.members.insert(group.members.begin(), stage);
    }
  }
  return group;
}

/// Whether a map's elements may each count as a row. A linear layer on one row of input is such a
/// vector of reductions, and as a single row it would leave threads nothing to share.
bool is_vector(const Draft& draft, const Stage& host) {
  if (host.axes.size() <= 1) return true;
  return !draft.target.gpu && iterations({host.axes.begin(), host.axes.end() - 1}) == 1 &&
         !reductions_under(draft.program, host).empty();
}

RowGroup largest_group(const Draft& draft, const Stage& host,
                       const std::vector<const Stage*>& candidates) {
  // The last axis of a map is for its vectors. Of the others, as many as lose no member.
  const size_t most = host.axes.size() - (host.reduction || host.axes.empty() ? 0 : 1);
  const Readers readers(draft.program);
  RowGroup best{.host = &host, .row_axes = most};
  for (size_t row_axes = is_vector(draft, host) ? host.axes.size() : most; row_axes > 0;
       --row_axes) {
    RowGroup group = group_by(draft, readers, host, candidates, row_axes);
    if (group.members.size() > best.members.size()) best = std::move(group);
  }
  return best;
}

}  // namespace

RowGroup find_row_group(const Draft& draft, const Stage& host, std::vector<const Stage*> candidates,
                        void (*rule)(Draft&, const RowGroup&)) {
  const Program& program = draft.program;
  RowGroup group = largest_group(draft, host, candidates);
  const auto is_output = [&](const Stage* stage) { return program.has_output(*stage); };
  if (std::ranges::none_of(group.members, is_output)) return group;

  PreferredChooser chooser;
  Draft rehearsal{program, draft.target, chooser};
  rule(rehearsal, group);
  if (is_legal(program, rehearsal.steps)) return group;
  std::erase_if(candidates, is_output);
  return largest_group(draft, host, candidates);
}

}  // namespace strop
