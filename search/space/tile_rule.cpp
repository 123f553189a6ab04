#include "search/space/tile_rule.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/constant_operands.h"
#include "search/space/dot_groups.h"
#include "search/space/tile_plan.h"

namespace strop {
namespace {

using Names = std::vector<std::string>;

class TileRule {
 public:
  TileRule(const StageDraft& own, const TileLayout& layout, const TilePlan& plan)
      : own_(own),
        layout_(layout),
        shape_(layout.shape),
        plan_(plan),
        lanes_(own.target().lanes(own.lane_type())) {}

  void write_alone() {
    fuse_sides();
    const std::string block =
        write_blocks(own_, row_, plan_.row_block, column_, plan_.column_block);
    if (plan_.sums_apart) own_.add(AccumulateAt{block});
    write_tiles();
  }

  /// A block has to be a box of the result, so the epilogue cuts only each side's first axis.
  void write_under(const StageDraft& host) {
    const auto cut = [&](const std::vector<Axis>& side, int64_t block) {
      return side.empty() ? std::pair(std::string(), block)
                          : std::pair(host.counterpart(side.front(), own_.stage()),
                                      ceil_div(block, iterations({side.begin() + 1, side.end()})));
    };
    const auto [row, row_block] = cut(layout_.rows, plan_.row_block);
    const auto [column, column_block] = cut(layout_.columns, plan_.column_block);
    own_.add(ComputeAt{host.name(), write_blocks(host, row, row_block, column, column_block)});
    write_epilogue(host, row);
    fuse_sides();
    if (plan_.sums_apart) {
      // This loop of one iteration is only a place for the buffer.
      const std::string block = own_.split(column_, plan_.column_block, "block").outer;
      if (!row_.empty()) own_.reorder({{block, row_}});
      own_.add(AccumulateAt{block});
    }
    write_tiles();
  }

 private:
  void fuse_sides() {
    const Names rows = own_.names_of(layout_.rows);
    const Names columns = own_.names_of(layout_.columns);
    own_.reorder({own_.names_of(shape_.batch), rows, columns});
    if (!rows.empty()) row_ = own_.fuse(rows);
    column_ = own_.fuse(columns);
  }

  /// Moves the loops over independent blocks of the result outermost. Returns the last of them.
  std::string write_blocks(const StageDraft& host, const std::string& row, int64_t row_block,
                           const std::string& column, int64_t column_block) const {
    const bool is_own = &host == &own_;
    Names outer;
    Names inner;
    for (const Axis& axis : host.stage().axes) {
      const Axis& twin = own_.stage().axes[&axis - host.stage().axes.data()];
      const std::string& name = host.name_of(axis);
      if (std::ranges::count(shape_.batch, twin.var, &Axis::var) == 0) {
        if (!is_own) inner.push_back(name);
      } else if (plan_.tile.lines > 1 && twin.var == layout_.line->var) {
        outer.push_back(host.split(name, plan_.tile.lines, "tile").outer);
        inner.push_back(name);
      } else {
        outer.push_back(name);
      }
    }
    if (is_own && !row.empty()) inner.push_back(row);
    if (is_own) inner.push_back(column);
    if (row_block > 0) outer.push_back(host.split(row, row_block, "block").outer);
    outer.push_back(host.split(column, column_block, "block").outer);
    host.reorder({outer, inner});
    if (!plan_.parallel) return outer.back();
    std::string fused = host.fuse(outer);
    host.add(Parallel{fused});
    return fused;
  }

  void write_epilogue(const StageDraft& host, const std::string& row) const {
    const Axis& last = last_long_axis(host.stage());
    const bool one_tile = plan_.row_block == plan_.tile.rows && layout_.rows.size() == 1 &&
                          plan_.column_block == plan_.tile_columns;
    const SplitLoops loops =
        host.split(host.name_of(last), one_tile ? plan_.tile_columns : 4 * lanes_, "tile");
    if (one_tile && row != loops.inner) host.add(Unroll{row});
    host.add(Vectorize{loops.inner});
  }

  void write_tiles() const {
    const std::string panel =
        own_.split(own_.name_of(shape_.depth.front()), plan_.depth_block, "panel").outer;
    Names tiles{own_.split(column_, plan_.tile_columns, "tile").outer};
    Names registers{column_};
    if (plan_.tile.lines > 1) registers.insert(registers.begin(), own_.name_of(*layout_.line));
    if (!row_.empty()) {
      if (plan_.row_group > 0) {
        tiles.insert(tiles.begin(), own_.split(row_, plan_.row_group, "group").outer);
      }
      const std::string row_tile = own_.split(row_, plan_.tile.rows, "tile").outer;
      tiles.insert(plan_.row_group > 0 ? tiles.end() : tiles.begin(), row_tile);
      registers.insert(registers.begin(), row_);
    }

    Names depths = own_.names_of(shape_.depth);
    const Names group =
        split_dot_group(own_, plan_.dot ? depths.back() : depths.front(), plan_.dot_group);
    if (plan_.dot) {
      registers.push_back(depths.back());
      depths.back() = own_.split(depths.back(), lanes_, "step").outer;
    }
    std::string hints = tiles.back();
    if (plan_.prefetch_every > 0) {
      hints = own_.split(depths.back(), plan_.prefetch_every, "step").outer;
      depths.insert(depths.begin(), hints);
    }
    Names taps(depths.end() - plan_.unrolled_axes, depths.end());
    depths.resize(depths.size() - taps.size());
    // Lines share loads along the window's outer axis. Innermost, those need few registers.
    if (plan_.tile.lines > 1) std::ranges::reverse(taps);

    own_.reorder({{panel}, tiles, depths, taps, registers, group});
    for (const std::string& tap : taps) own_.add(Unroll{tap});
    for (size_t i = 0; i + 1 < registers.size(); ++i) own_.add(Unroll{registers[i]});
    own_.add(Vectorize{registers.back()});
    if (plan_.unroll > 1) own_.add(Unroll{depths.back(), plan_.unroll});
    write_packing(panel, tiles.front());
    if (plan_.prefetch_result) own_.add(PrefetchAt{own_.name(), tiles.back(), tiles.back(), 0});
    write_panel_prefetches(panel, hints, depths.empty() ? tiles.back() : depths.back());
  }

  void write_packing(const std::string& panel, const std::string& strip) const {
    if (plan_.pack_panels) copy_operands(own_, shape_.panels, panel);
    if (plan_.pack_strips) copy_operands(own_, shape_.strips, strip);
  }

  void write_panel_prefetches(const std::string& panel, const std::string& hints,
                              const std::string& step) const {
    if (!plan_.prefetch_panels) return;
    for (const TensorId tensor : shape_.panels) {
      own_.add(plan_.prefetch_steps > 0
                   ? PrefetchAt{name(tensor), step, step, plan_.prefetch_steps}
                   : PrefetchAt{name(tensor), plan_.pack_panels ? hints : step, panel, 1});
    }
  }

  const std::string& name(TensorId tensor) const { return own_.program().tensor(tensor).name; }

  const StageDraft& own_;
  const TileLayout& layout_;
  const Contraction& shape_;
  const TilePlan& plan_;
  int64_t lanes_;
  std::string row_;  ///< The loop over the fused rows. Empty if there are none.
  std::string column_;
};

}  // namespace

void draft_tiles(Draft& draft, const Stage& stage, const Contraction& shape,
                 const Stage* epilogue) {
  const StageDraft own(draft, stage);
  const TileLayout layout = choose_tile_layout(own, shape);
  const TilePlan plan = plan_tiles(own, layout, epilogue != nullptr);
  TileRule rule(own, layout, plan);
  if (epilogue != nullptr) {
    rule.write_under(StageDraft(draft, *epilogue));
  } else {
    rule.write_alone();
  }
}

}  // namespace strop
