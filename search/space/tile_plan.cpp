#include "search/space/tile_plan.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/constant_operands.h"
#include "search/space/dot_groups.h"
#include "search/space/stage_graph.h"

namespace strop {
namespace {

/// With so many rows, each panel is used often enough that packing it is nearly free.
constexpr int64_t kManyRows = 256;

/// Deep enough that loading and storing the result's tile costs little.
constexpr int64_t kPanelDepth = 256;

/// As many as L1 has ways, since rows that are whole pages apart share a set.
constexpr int64_t kStreamedRows = 8;

/// How far ahead a laid-out panel is fetched: more than memory delivers within its latency.
constexpr int64_t kPrefetchBytes = 8192;

/// Multiply-adds between two rounds of hints: enough to hide the loop that issues them.
constexpr int64_t kProductsPerHint = 400;

/// Threads gain little on a shorter stage, and lose half where their cores share no cache. A search
/// cannot see that, as a virtual machine's cores may be moved apart at any time.
constexpr double kFewestCyclesForThreads = 3000;

/// Keeps products of extents in range, and split factors legal.
constexpr int64_t kHuge = int64_t{1} << 24;

int64_t length(const std::vector<Axis>& axes) { return std::min(iterations(axes), kHuge); }

class Planner {
 public:
  Planner(const StageDraft& stage, const TileLayout& layout)
      : own_(stage),
        target_(stage.target()),
        layout_(layout),
        shape_(layout.shape),
        bytes_(stage.lane_type().bytes()),
        lanes_(target_.lanes(stage.lane_type())),
        rows_(length(layout.rows)),
        columns_(length(layout.columns)),
        depth_(estimate(shape_.depth.front().extent)),
        inner_depth_(std::clamp<int64_t>(fold_length(stage.stage()) / depth_, 1, kHuge)),
        constant_panels_(are_constant(stage, shape_.panels)) {}

  TilePlan plan(bool has_epilogue) {
    choose_tile();
    choose_packing();
    if (has_epilogue || !is_brief()) choose_threads();
    choose_order();
    choose_sums();
    choose_prefetches();
    choose_depth_block();
    choose_column_block();
    if (has_epilogue) choose_row_block();
    if (panel_stays_) choose_row_group();
    choose_unrolling();
    choose_prefetch_spacing();
    choose_strip_packing();
    return plan_;
  }

 private:
  void choose_tile() {
    // With few rows, packing a transposed panel costs more than the dot products lose, unless
    // it is constant.
    plan_.dot = suits_dot_products(shape_, lanes_) &&
                own_.decide("dot_products", rows_ <= 24 && !constant_panels_);
    plan_.dot_group =
        choose_dot_group(own_, plan_.dot ? shape_.depth.back() : shape_.depth.front());
    const bool has_lines = layout_.line && !plan_.dot && has_constant_extent(shape_.column);
    plan_.tile =
        choose_register_tile(own_, {.rows = rows_,
                                    .vectors = ceil_div(columns_, plan_.dot ? 1 : lanes_),
                                    .lines = has_lines ? estimate(layout_.line->extent) : 1});
    plan_.tile_columns = plan_.tile.vectors * (plan_.dot ? 1 : lanes_);
  }

  void choose_packing() {
    const int64_t panel_bytes = std::min(fold_length(own_.stage()), kHuge) * columns_ * bytes_;
    streams_ = panel_bytes > target_.caches.l2 / 2;
    plan_.pack_panels = constant_panels_ && !plan_.dot;
    if (plan_.pack_panels) return;
    if (plan_.dot || shape_.panels.empty() || rows_ <= plan_.tile.rows) return;
    // A copy of overlapping windows is several times the size of what they cover.
    const bool overlaps = is_window(own_.stage(), shape_.depth.back()) &&
                          shape_.column.var == own_.stage().axes.back().var;
    const bool pays = shape_.strided_columns || plan_.dot_group > 1 ||
                      (rows_ > 16 && panel_bytes > target_.caches.l1 && !overlaps);
    plan_.pack_panels =
        (streams_ && rows_ >= kManyRows && !overlaps) || own_.decide("pack_panels", pays);
  }

  /// In a cycle, a core does two vectors of multiply-adds, or brings one vector into L1.
  bool is_brief() const {
    const Stage& stage = own_.stage();
    if (std::ranges::any_of(stage.values, is_costly)) return false;
    const auto depth = static_cast<double>(fold_length(stage));
    const auto results = static_cast<double>(rows_ * columns_);
    const double products = results * depth / static_cast<double>(std::min(lanes_, columns_));
    const double elements = results + (static_cast<double>(rows_ + columns_) * depth);
    const double cycles = (products / 2) + (elements / static_cast<double>(lanes_));
    return cycles * static_cast<double>(iterations(shape_.batch)) < kFewestCyclesForThreads;
  }

  void choose_threads() {
    if (!own_.decide_on_threads(iterations(all_axes(own_.stage())))) return;
    plan_.parallel = true;
    int64_t batches = iterations(shape_.batch);
    if (layout_.line) {
      const int64_t lines = estimate(layout_.line->extent);
      batches = batches / lines * ceil_div(lines, plan_.tile.lines);
    }
    shares_ = batches >= 4 * int64_t{target_.threads} || batches % target_.threads == 0
                  ? 1
                  : target_.threads;

    // Threads that split the rows each read, or pack, all the panels of their columns.
    std::vector<int64_t> divisors;
    for (int64_t parts = 1; parts <= std::min(shares_, ceil_div(rows_, plan_.tile.rows)); ++parts) {
      if (shares_ % parts == 0) divisors.push_back(parts);
    }
    const auto traffic = [&](int64_t parts) {
      const int64_t width = round_up(ceil_div(columns_ * parts, shares_), plan_.tile_columns);
      const int64_t height = ceil_div(rows_, parts);
      return static_cast<double>(height + 24) * static_cast<double>(width + 8);
    };
    row_parts_ = own_.choose("row_parts", divisors, std::ranges::min(divisors, {}, traffic));
    shares_ /= row_parts_;
    if (row_parts_ > 1) plan_.row_block = round_up(ceil_div(rows_, row_parts_), plan_.tile.rows);
  }

  /// Either a strip stays in L1 while the packed panels pass by from L2, or one panel stays while
  /// a group of packed strips passes. The second packs least, if there is enough to pack.
  void choose_order() {
    if (rows_ <= plan_.tile.rows || columns_ <= plan_.tile_columns) return;
    const bool fits = kPanelDepth * plan_.tile_columns * bytes_ <= target_.caches.l1 * 3 / 4;
    const bool large = rows_ / row_parts_ >= kManyRows && columns_ / shares_ >= 512;
    panel_stays_ =
        own_.decide("panel_stays", is_streamed() || (plan_.pack_panels && fits && large));
  }

  /// Unpacked panels that do not stay in cache are read a few rows at a time.
  bool is_streamed() const { return streams_ && !plan_.pack_panels && !plan_.dot; }

  /// Streamed rows that are whole pages apart fill one set of L1. The result's rows may want the
  /// same set, where a buffer in the order of the tiles moves through all of them.
  void choose_sums() { plan_.sums_apart = is_streamed() && own_.decide("sums_apart", true); }

  /// In lanes, each of which may hold a group of narrow operands.
  int64_t block_depth() const {
    return ceil_div(plan_.depth_block * inner_depth_, plan_.dot_group);
  }

  /// The result is read and written back one lane at a time.
  bool scatters() const { return shape_.column.var != last_long_axis(own_.stage()).var; }

  void choose_depth_block() {
    std::vector<int64_t> depths{64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048};
    if (is_streamed()) depths.insert(depths.end(), {4, 8, 16, 32});
    const int64_t unit = (inner_depth_ > 1 ? 1 : lanes_) * plan_.dot_group;
    for (int64_t& depth : depths) {
      const int64_t wanted = ceil_div(depth, inner_depth_);
      depth = wanted < unit ? std::min(round_up(wanted, plan_.dot_group), depth_)
                            : balanced(depth_, wanted, unit);
    }
    // A strip takes a fraction of L1, as the panels pass through it too.
    int64_t preferred = target_.caches.l1 / bytes_ / (plan_.dot || scatters() ? 4 : 24);
    if (panel_stays_ || (plan_.prefetch_panels && !scatters())) preferred = kPanelDepth;
    preferred *= plan_.dot_group;
    if (is_streamed()) preferred = kStreamedRows;
    plan_.depth_block = own_.choose("depth_block", depths, ceil_div(preferred, inner_depth_));
  }

  /// A block of panels, or of the result if they are streamed, is sized for the cache it lives in.
  void choose_column_block() {
    const Caches& caches = target_.caches;
    const int64_t column_bytes = (is_streamed() ? rows_ : block_depth()) * bytes_;
    std::vector<int64_t> widths{16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096};
    for (int64_t& width : widths) width = balanced(columns_, width, plan_.tile_columns, shares_);
    // A block that is prefetched shares L2 with the packed one before it.
    int64_t room = caches.l2 / (plan_.prefetch_panels && plan_.pack_panels ? 5 : 2);
    if (panel_stays_ && !is_streamed()) room = std::min(2 * caches.l2, caches.l3 / 2);
    plan_.column_block = own_.choose("column_block", widths, room / column_bytes);
  }

  /// A block of one tile never leaves the registers. But each block packs its panels anew.
  void choose_row_block() {
    const int64_t share = ceil_div(rows_, row_parts_);
    std::vector<int64_t> heights{96, 192, 384, 768, 1536, share};
    if (!plan_.pack_panels) heights.insert(heights.end(), {1, 24, 48});
    for (int64_t& height : heights) {
      height = balanced(rows_, std::min(height, share), plan_.tile.rows, row_parts_);
    }
    const int64_t row_bytes = plan_.column_block * bytes_;
    const int64_t preferred = plan_.pack_panels
                                  ? std::max(target_.caches.l2 / 2 / row_bytes, 3 * kManyRows)
                              : streams_ ? share
                                         : target_.caches.l1 / 4 / row_bytes;
    const int64_t height = own_.choose("row_block", heights, preferred);
    plan_.row_block = height < rows_ ? height : 0;
  }

  void choose_row_group() {
    const int64_t rows = plan_.row_block > 0 ? plan_.row_block : rows_;
    std::vector<int64_t> heights{24, 48, 96, 144, 192, 384};
    for (int64_t& height : heights) height = balanced(rows, height, plan_.tile.rows);
    const int64_t row_bytes = block_depth() * bytes_;
    plan_.row_group = own_.choose("row_group", heights, target_.caches.l2 / 4 / row_bytes);
  }

  /// A short window is written out, so that its loads have fixed offsets and lines share them.
  void choose_unrolling() {
    constexpr int64_t kMostSteps = 300;
    const RegisterTile& tile = plan_.tile;
    int64_t steps = tile.rows * tile.lines * tile.vectors;
    std::vector<int64_t> counts{0};
    for (size_t d = shape_.depth.size(); d-- > 0 && !plan_.dot;) {
      const std::optional<int64_t> taps = shape_.depth[d].extent.as_constant();
      if (!taps || *taps > 7 || steps * *taps > kMostSteps) break;
      steps *= *taps;
      counts.push_back(counts.back() + 1);
    }
    if (counts.size() > 1) counts.erase(counts.begin());
    plan_.unrolled_axes = own_.choose("unrolled_axes", counts, counts.back());

    const auto written_out = shape_.depth.end() - plan_.unrolled_axes;
    if (written_out == shape_.depth.begin() || iterations({written_out, shape_.depth.end()}) > 1)
      return;
    const int64_t trips = written_out - 1 == shape_.depth.begin()
                              ? plan_.depth_block
                              : estimate(written_out[-1].extent);
    // LLVM regroups a longer run of integer additions, and runs out of registers.
    const bool spills = plan_.dot_group > 1 && !multiplies_and_adds(own_);
    const int64_t usual = is_streamed() ? kStreamedRows : 4;
    plan_.unroll = own_.choose("unroll", capped({1, 2, 4, 8}, trips), spills ? 1 : usual);
  }

  void choose_strip_packing() {
    // Unpacked, a group of narrow operands is put together again for each tile.
    const int64_t tiles = plan_.dot_group > 1 ? 2 : 8;
    const bool reused =
        !plan_.dot && !shape_.strips.empty() && plan_.column_block >= tiles * plan_.tile_columns;
    plan_.pack_strips = (!plan_.dot && are_constant(own_, shape_.strips)) ||
                        (reused && own_.decide("pack_strips", panel_stays_ || plan_.dot_group > 1));
  }

  void choose_prefetches() {
    if (plan_.dot) return;
    const Tensor& result = own_.program().tensor(own_.stage().id());
    plan_.prefetch_result =
        footprint_bytes(result) > target_.caches.l1 && !scatters() && !plan_.sums_apart &&
        own_.decide("prefetch_result",
                    plan_.pack_panels || footprint_bytes(result) > 2 * target_.caches.l2);
    plan_.prefetch_panels =
        streams_ && (plan_.pack_panels || !shape_.strided_columns) && !shape_.panels.empty() &&
        own_.decide("prefetch_panels", plan_.pack_panels && rows_ < 2 * kManyRows && !panel_stays_);
    // With few strips, a panel is used about as fast as memory delivers it.
    if (plan_.prefetch_panels && constant_panels_ && inner_depth_ == 1 &&
        own_.decide("prefetch_in_steps", rows_ <= 3 * plan_.tile.rows)) {
      plan_.prefetch_steps = ceil_div(kPrefetchBytes, plan_.tile_columns * bytes_);
    }
  }

  /// A tile's share of the next block is a burst of hints, which some processors wait out. A few
  /// at a time, between the steps of its depth, they cost almost nothing.
  void choose_prefetch_spacing() {
    if (!plan_.prefetch_panels || !plan_.pack_panels || plan_.prefetch_steps > 0) return;
    // Only a panel whose rows are steps of the depth divides that way.
    if (shape_.depth.size() > 1 || (shape_.strided_columns && !constant_panels_)) return;
    const int64_t steps = block_depth();
    std::vector<int64_t> spacings{8, 16, 24, 32, 48, 64};
    std::erase_if(spacings, [&](int64_t every) { return every >= steps || steps % every != 0; });
    if (spacings.empty() || !own_.decide("spread_prefetches", true)) return;
    const int64_t products = plan_.tile.rows * plan_.tile.vectors;
    plan_.prefetch_every = own_.choose("prefetch_every", spacings, kProductsPerHint / products);
  }

  const StageDraft& own_;
  const Target& target_;
  const TileLayout& layout_;
  const Contraction& shape_;
  int64_t bytes_;
  int64_t lanes_;
  int64_t rows_;
  int64_t columns_;
  int64_t depth_;        ///< Of the first reduced axis, which is the one that is blocked.
  int64_t inner_depth_;  ///< Of the others together.
  bool constant_panels_;

  TilePlan plan_;
  bool streams_ = false;  ///< The panels do not stay in L2.
  bool panel_stays_ = false;
  int64_t row_parts_ = 1;
  int64_t shares_ = 1;  ///< The number of column blocks is a multiple of this.
};

}  // namespace

TilePlan plan_tiles(const StageDraft& stage, const TileLayout& layout, bool has_epilogue) {
  return Planner(stage, layout).plan(has_epilogue);
}

}  // namespace strop
