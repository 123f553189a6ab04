#include "search/space/tile_rule.h"

#include <algorithm>
#include <array>

#include "core/support/integers.h"
#include "search/space/access.h"

namespace strop {
namespace {

using Names = std::vector<std::string>;

/// A register tile: rows × vectors. Its vectors lie along the columns, or each holds the partial
/// sums of one column.
struct Tile {
  int64_t rows = 1;
  int64_t vectors = 1;
};

/// Half-cycles for one step of the depth, on a core with two multiply-add units of latency four
/// and two load ports. Among equals, fewer loads win, and vectors stream from further away.
double step_cost(int64_t rows, int64_t vectors) {
  if (rows == 0 || vectors == 0) return 0;
  const int64_t bound = std::max({rows * vectors, rows + vectors, int64_t{8}});
  return static_cast<double>(bound) + (0.1 * static_cast<double>(rows)) +
         (0.21 * static_cast<double>(vectors));
}

/// The same for a whole matrix, with its ragged edges.
double matrix_cost(Tile tile, int64_t rows, int64_t vectors) {
  const auto strip_cost = [&](int64_t height) {
    const int64_t tiles = vectors / tile.vectors;
    return (static_cast<double>(tiles) * step_cost(height, tile.vectors)) +
           step_cost(height, vectors % tile.vectors);
  };
  const int64_t strips = rows / tile.rows;
  return (static_cast<double>(strips) * strip_cost(tile.rows)) + strip_cost(rows % tile.rows);
}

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
        bytes_(stage.value->type.bytes()),
        lanes_(target_.lanes(stage.value->type)),
        rows_(shape.row ? estimate(shape.row->extent) : 1),
        columns_(estimate(shape.column.extent)),
        depth_(estimate(shape.depth.front().extent)),
        inner_depth_(iterations(shape.depth) / depth_) {}

  void write(const Stage* epilogue) {
    choose_tile();
    choose_packing();
    choose_threads();
    choose_blocks();
    if (epilogue != nullptr) {
      const StageDraft host(draft_, *epilogue);
      own_.add(ComputeAt{host.name(), write_blocks(host)});
      const std::string& column = host.name_of(counterpart(shape_.column, host));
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
    const int64_t vectors = dot_ ? columns_ : ceil_div(columns_, lanes_);
    const auto most_rows = [&](int64_t width) {
      // The rest of the registers hold one row of the panel and one broadcast.
      const int64_t spare = target_.isa.vector_registers - width - (target_.isa.fma ? 1 : 2);
      return std::clamp<int64_t>(spare / width, 1, std::min<int64_t>(rows_, 14));
    };
    const auto best_rows = [&](int64_t width) {
      Tile best{1, width};
      for (Tile tile = best; tile.rows <= most_rows(width); ++tile.rows) {
        if (matrix_cost(tile, rows_, vectors) < matrix_cost(best, rows_, vectors)) best = tile;
      }
      return best.rows;
    };
    const auto cost = [&](int64_t width) {
      return matrix_cost({best_rows(width), width}, rows_, vectors);
    };

    std::vector<int64_t> widths = capped({1, 2, 3, 4, 5, 6, 8, 12}, vectors);
    const int64_t best = std::ranges::min(widths, {}, cost);
    std::erase_if(widths, [&](int64_t width) { return cost(width) > 1.3 * cost(best); });
    tile_.vectors = own_.choose("tile_vectors", widths, best);

    const int64_t most = most_rows(tile_.vectors);
    const int64_t preferred = best_rows(tile_.vectors);
    tile_.rows = own_.choose(
        "tile_rows", {most, std::max<int64_t>(most - 1, 1), ceil_div(2 * most, 3), preferred},
        preferred);
    tile_columns_ = tile_.vectors * (dot_ ? 1 : lanes_);
  }

  void choose_packing() {
    const int64_t panel_bytes = iterations(shape_.depth) * std::min(columns_, kHuge) * bytes_;
    streams_ = panel_bytes > target_.caches.l2 / 2;
    if (dot_ || shape_.panels.empty() || rows_ <= tile_.rows) return;
    pack_panels_ = own_.decide(
        "pack_panels", shape_.strided_columns || (rows_ > 16 && panel_bytes > target_.caches.l1));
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

  void choose_blocks() {
    const Caches& caches = target_.caches;
    const bool streaming = streams_ && !pack_panels_ && !dot_;

    // Streamed, a panel is read a few rows at a time. Otherwise a tile's strip should stay in L1.
    const int64_t deep = dot_ ? caches.l1 / bytes_ / 4 : caches.l1 / bytes_ / 24;
    std::vector<int64_t> depths{64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048};
    if (!pack_panels_ && !dot_) depths.insert(depths.end(), {4, 8, 16, 32});
    const int64_t unit = inner_depth_ > 1 ? 1 : lanes_;
    for (int64_t& depth : depths) {
      depth = depth < unit ? depth : balanced(depth_, ceil_div(depth, inner_depth_), unit);
    }
    depth_block_ = own_.choose("depth_block", depths, ceil_div(streaming ? 8 : deep, inner_depth_));

    // The packed panels take half of L2. Streamed, it is the result's block that should stay.
    const int64_t column_bytes = (streaming ? rows_ : depth_block_ * inner_depth_) * bytes_;
    std::vector<int64_t> widths{16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096};
    std::erase_if(widths,
                  [&](int64_t width) { return width > 64 && width > caches.l3 / column_bytes; });
    for (int64_t& width : widths) width = balanced(columns_, width, tile_columns_, shares_);
    column_block_ = own_.choose("column_block", widths, caches.l2 / 2 / column_bytes);
  }

  /// The axis of `stage` for the same dimension of the result.
  const Axis& counterpart(const Axis& axis, const StageDraft& stage) const {
    const std::vector<Axis>& axes = own_.stage().axes;
    return stage.stage().axes[std::ranges::find(axes, axis.var, &Axis::var) - axes.begin()];
  }

  /// The outer loops, over independent blocks of the result. Returns the innermost of them.
  std::string write_blocks(const StageDraft& host) const {
    Names outer;
    Names inner;
    for (const Axis& axis : shape_.batch) outer.push_back(host.name_of(counterpart(axis, host)));
    if (shape_.row) {
      inner.push_back(host.name_of(counterpart(*shape_.row, host)));
      if (row_parts_ > 1) {
        const int64_t height = round_up(ceil_div(rows_, row_parts_), tile_.rows);
        outer.push_back(host.split(inner.back(), std::min(height, kHuge), "block").outer);
      }
    }
    inner.push_back(host.name_of(counterpart(shape_.column, host)));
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
      // Either a strip stays in L1 while the panels pass, or one panel while the strips of a
      // group pass.
      const bool panel_stays =
          rows_ > tile_.rows && column_block_ > tile_columns_ && own_.decide("panel_stays", false);
      if (panel_stays) {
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
    if (reused && own_.decide("pack_strips", false)) {
      for (const TensorId tensor : shape_.strips) own_.add(Pack{name(tensor), strip_level});
    }
  }

  void write_prefetches(const std::string& panel, const std::string& tile,
                        const std::string& step) const {
    const bool large_result =
        footprint_bytes(draft_.program.tensor(own_.stage().tensor)) > target_.caches.l1;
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

  static constexpr int64_t kHuge = int64_t{1} << 24;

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
  Tile tile_;
  int64_t tile_columns_ = 1;
  bool streams_ = false;  ///< The panels do not stay in L2.
  bool pack_panels_ = false;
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
