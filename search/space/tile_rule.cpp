#include "search/space/tile_rule.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/register_tile.h"

namespace strop {
namespace {

using Names = std::vector<std::string>;

/// With so many rows, each panel is used often enough that packing it is nearly free.
constexpr int64_t kManyRows = 256;

/// Deep enough that loading and storing the result's tile costs little.
constexpr int64_t kPanelDepth = 256;

/// Keeps products of extents in range, and split factors legal.
constexpr int64_t kHuge = int64_t{1} << 24;

/// The size near `wanted`, in multiples of `unit`, that cuts `extent` into equal blocks whose
/// number is a multiple of `shares`.
int64_t balanced(int64_t extent, int64_t wanted, int64_t unit, int64_t shares = 1) {
  const int64_t units = ceil_div(extent, unit);
  const int64_t blocks = round_up(ceil_div(units, ceil_div(wanted, unit)), shares);
  return ceil_div(units, blocks) * unit;
}

class TileRule {
 public:
  TileRule(Draft& draft, const Stage& stage, const Contraction& shape)
      : draft_(draft),
        target_(draft.target),
        own_(draft, stage),
        shape_(shape),
        bytes_(own_.lane_type().bytes()),
        lanes_(target_.lanes(own_.lane_type())),
        rows_(shape.row ? estimate(shape.row->extent) : 1),
        columns_(estimate(shape.column.extent)),
        depth_(estimate(shape.depth.front().extent)),
        inner_depth_(std::min(iterations({shape.depth.begin() + 1, shape.depth.end()}), kHuge)) {}

  void write(const Stage* epilogue) {
    choose_tile();
    choose_packing();
    choose_threads();
    choose_order();
    choose_depth_block();
    choose_column_block();
    if (epilogue != nullptr) {
      const StageDraft host(draft_, *epilogue);
      own_.add(ComputeAt{host.name(), write_blocks(host)});
      const std::string& column = host.counterpart(shape_.column, own_.stage());
      host.add(Vectorize{host.split(column, 2 * lanes_, "tile").inner});
    } else {
      write_blocks(own_);
    }
    write_tiles();
  }

 private:
  void choose_tile() {
    // With few rows, packing a transposed panel costs more than the dot products lose.
    dot_ = shape_.strided_columns && shape_.contiguous_depth &&
           own_.decide("dot_products", rows_ <= 24);
    tile_ = choose_register_tile(own_, target_.isa, rows_,
                                 dot_ ? columns_ : ceil_div(columns_, lanes_));
    tile_columns_ = tile_.vectors * (dot_ ? 1 : lanes_);
  }

  void choose_packing() {
    const int64_t panel_bytes =
        std::min(iterations(shape_.depth), kHuge) * std::min(columns_, kHuge) * bytes_;
    streams_ = panel_bytes > target_.caches.l2 / 2;
    if (dot_ || shape_.panels.empty() || rows_ <= tile_.rows) return;
    const bool pays = shape_.strided_columns || (rows_ > 16 && panel_bytes > target_.caches.l1);
    pack_panels_ = (streams_ && rows_ >= kManyRows) || own_.decide("pack_panels", pays);
  }

  void choose_threads() {
    if (!own_.decide_on_threads(iterations(all_axes(own_.stage())))) return;
    parallel_ = true;
    const int64_t batches = iterations(shape_.batch);
    shares_ = batches >= 4 * int64_t{target_.threads} || batches % target_.threads == 0
                  ? 1
                  : target_.threads;

    // Threads that split the rows each read, or pack, all the panels of their columns.
    std::vector<int64_t> divisors;
    for (int64_t parts = 1; parts <= std::min(shares_, ceil_div(rows_, tile_.rows)); ++parts) {
      if (shares_ % parts == 0) divisors.push_back(parts);
    }
    const auto traffic = [&](int64_t parts) {
      const int64_t width = round_up(ceil_div(columns_ * parts, shares_), tile_columns_);
      const int64_t height = ceil_div(rows_, parts);
      return static_cast<double>(height + 24) * static_cast<double>(width + 8);
    };
    row_parts_ = own_.choose("row_parts", divisors, std::ranges::min(divisors, {}, traffic));
    shares_ /= row_parts_;
  }

  /// Either a strip stays in L1 while the packed panels pass by from L2, or one panel stays while
  /// a group of packed strips passes. The second packs least, if there is enough to pack.
  void choose_order() {
    if (rows_ <= tile_.rows || columns_ <= tile_columns_) return;
    const bool fits = kPanelDepth * tile_columns_ * bytes_ <= target_.caches.l1 * 3 / 4;
    const bool large = rows_ / row_parts_ >= kManyRows && columns_ / shares_ >= 512;
    panel_stays_ = own_.decide("panel_stays", pack_panels_ && fits && large);
  }

  /// Unpacked panels that do not stay in cache are read a few rows at a time.
  bool is_streamed() const { return streams_ && !pack_panels_ && !dot_; }

  void choose_depth_block() {
    std::vector<int64_t> depths{64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048};
    if (!pack_panels_ && !dot_) depths.insert(depths.end(), {4, 8, 16, 32});
    const int64_t unit = inner_depth_ > 1 ? 1 : lanes_;
    for (int64_t& depth : depths) {
      const int64_t wanted = ceil_div(depth, inner_depth_);
      depth = wanted < unit ? std::min(wanted, depth_) : balanced(depth_, wanted, unit);
    }
    // A strip takes a fraction of L1, as the panels pass through it too.
    int64_t preferred = target_.caches.l1 / bytes_ / (dot_ ? 4 : 24);
    if (panel_stays_) preferred = kPanelDepth;
    if (is_streamed()) preferred = 8;
    depth_block_ = own_.choose("depth_block", depths, ceil_div(preferred, inner_depth_));
  }

  /// A block of panels, or of the result if they are streamed, is sized for the cache it lives in.
  void choose_column_block() {
    const Caches& caches = target_.caches;
    const int64_t column_bytes = (is_streamed() ? rows_ : depth_block_ * inner_depth_) * bytes_;
    std::vector<int64_t> widths{16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096};
    for (int64_t& width : widths) width = balanced(columns_, width, tile_columns_, shares_);
    const int64_t room = panel_stays_ ? std::min(2 * caches.l2, caches.l3 / 2) : caches.l2 / 2;
    column_block_ = own_.choose("column_block", widths, room / column_bytes);
  }

  /// The outer loops, over independent blocks of the result. Returns the innermost of them.
  std::string write_blocks(const StageDraft& host) const {
    Names outer;
    Names inner;
    for (const Axis& axis : shape_.batch) outer.push_back(host.counterpart(axis, own_.stage()));
    if (shape_.row) {
      inner.push_back(host.counterpart(*shape_.row, own_.stage()));
      if (row_parts_ > 1) {
        const int64_t height = round_up(ceil_div(rows_, row_parts_), tile_.rows);
        outer.push_back(host.split(inner.back(), std::min(height, kHuge), "block").outer);
      }
    }
    inner.push_back(host.counterpart(shape_.column, own_.stage()));
    outer.push_back(host.split(inner.back(), column_block_, "block").outer);
    host.reorder({outer, inner});
    if (!parallel_) return outer.back();
    std::string fused = host.fuse(outer);
    host.add(Parallel{fused});
    return fused;
  }

  void write_tiles() const {
    const std::string panel =
        own_.split(own_.name_of(shape_.depth.front()), depth_block_, "panel").outer;
    const SplitLoops columns = own_.split(own_.name_of(shape_.column), tile_columns_, "tile");
    Names tiles{columns.outer};
    Names registers{columns.inner};
    std::string strip_level;
    if (shape_.row) {
      const std::string& row = own_.name_of(*shape_.row);
      if (panel_stays_) {
        strip_level = own_.split(row, choose_row_group(), "group").outer;
        tiles = {strip_level, columns.outer, own_.split(row, tile_.rows, "tile").outer};
      } else {
        strip_level = own_.split(row, tile_.rows, "tile").outer;
        tiles = {strip_level, columns.outer};
      }
      registers = {row, columns.inner};
    }

    Names depths = own_.names_of(shape_.depth);
    if (dot_) {
      registers.push_back(depths.back());
      depths.back() = own_.split(depths.back(), lanes_, "step").outer;
    }
    own_.reorder({{panel}, tiles, depths, registers});
    for (size_t i = 0; i + 1 < registers.size(); ++i) own_.add(Unroll{registers[i]});
    own_.add(Vectorize{registers.back()});
    write_unrolling(depths.back());
    write_packing(panel, strip_level);
    write_prefetches(panel, tiles.back(), depths.back());
  }

  int64_t choose_row_group() const {
    std::vector<int64_t> heights{24, 48, 96, 144, 192, 384};
    for (int64_t& height : heights) {
      height = balanced(ceil_div(rows_, row_parts_), height, tile_.rows);
    }
    const int64_t row_bytes = depth_block_ * inner_depth_ * bytes_;
    return own_.choose("row_group", heights, target_.caches.l2 / 4 / row_bytes);
  }

  void write_unrolling(const std::string& innermost) const {
    const int64_t trips =
        shape_.depth.size() == 1 ? depth_block_ : estimate(shape_.depth.back().extent);
    const int64_t factor = own_.choose("unroll", capped({1, 2, 4, 8}, trips), 4);
    if (factor > 1) own_.add(Unroll{innermost, factor});
  }

  void write_packing(const std::string& panel, const std::string& strip_level) const {
    if (pack_panels_) {
      for (const TensorId tensor : shape_.panels) own_.add(Pack{name(tensor), panel});
    }
    const bool reused = !dot_ && !shape_.strips.empty() && column_block_ >= 8 * tile_columns_;
    if (reused && own_.decide("pack_strips", panel_stays_)) {
      for (const TensorId tensor : shape_.strips) own_.add(Pack{name(tensor), strip_level});
    }
  }

  void write_prefetches(const std::string& panel, const std::string& tile,
                        const std::string& step) const {
    const bool large_result =
        footprint_bytes(draft_.program.tensor(own_.stage().id())) > target_.caches.l1;
    if (large_result && !dot_ && own_.decide("prefetch_result", pack_panels_)) {
      own_.add(PrefetchAt{own_.name(), tile, tile, 0});
    }
    if (streams_ && !dot_ && !shape_.strided_columns && !shape_.panels.empty() &&
        own_.decide("prefetch_panels", false)) {
      for (const TensorId tensor : shape_.panels)
        own_.add(PrefetchAt{name(tensor), step, panel, 1});
    }
  }

  const std::string& name(TensorId tensor) const { return draft_.program.tensor(tensor).name; }

  Draft& draft_;
  const Target& target_;
  StageDraft own_;
  const Contraction& shape_;
  int64_t bytes_;
  int64_t lanes_;
  int64_t rows_;
  int64_t columns_;
  int64_t depth_;        ///< Of the first reduced axis, which is the one that is blocked.
  int64_t inner_depth_;  ///< Of the others together.

  bool dot_ = false;  ///< The vectors run along the depth.
  RegisterTile tile_;
  int64_t tile_columns_ = 1;
  bool streams_ = false;  ///< The panels do not stay in L2.
  bool pack_panels_ = false;
  bool panel_stays_ = false;
  bool parallel_ = false;
  int64_t row_parts_ = 1;
  int64_t shares_ = 1;  ///< The number of column blocks is a multiple of this.
  int64_t depth_block_ = 1;
  int64_t column_block_ = 1;
};

}  // namespace

void draft_tiles(Draft& draft, const Stage& stage, const Contraction& shape,
                 const Stage* epilogue) {
  TileRule(draft, stage, shape).write(epilogue);
}

}  // namespace strop
