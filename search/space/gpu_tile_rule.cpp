#include "search/space/gpu_tile_rule.h"

#include <algorithm>

#include "core/schedule/matrix_product.h"
#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_budget.h"
#include "search/space/gpu_staging.h"

namespace strop {
namespace {

/// How a block covers one axis of the result.
struct Span {
  const Axis* axis = nullptr;
  int64_t workers = 1;  ///< Threads, or warps.
  int64_t each = 1;     ///< The elements of one of them.

  int64_t size() const { return workers * each; }
  int64_t extent() const { return estimate(axis->extent); }

  /// How many of one factor of the size cover the extent, given the other.
  int64_t parts(int64_t factor) const { return ceil_div(extent(), factor); }
};

/// Whether the load is a matrix over the two axes, with consecutive elements along one of them.
bool is_matrix(const Expr& read, const Axis& first, const Axis& second) {
  const auto takes_one_dimension = [&](const Axis& axis) {
    const auto moves = [&](const Index& subscript) { return subscript.uses(axis.var); };
    return std::ranges::count_if(read->indices, moves) == 1 &&
           std::ranges::find_if(read->indices, moves)->stride(axis.var) == 1;
  };
  return takes_one_dimension(first) && takes_one_dimension(second) &&
         read->indices.back().uses(first.var) != read->indices.back().uses(second.var);
}

bool suits_tensor_cores(const Stage& stage, const Contraction& shape) {
  const std::optional<std::array<Expr, 2>> factors = matrix_factors(stage);
  if (!factors || shape.depth.size() > 1 || is_window(stage, shape.depth[0]) ||
      std::ranges::count(all_axes(stage), Index(0), &Axis::extent) > 0) {
    return false;
  }
  const auto has_factor = [&](const Axis& own, const Axis& other) {
    return std::ranges::any_of(*factors, [&](const Expr& read) {
      return is_matrix(read, own, shape.depth[0]) && !uses(read, other.var);
    });
  };
  return has_factor(*shape.row, shape.column) && has_factor(shape.column, *shape.row);
}

class TileRule {
 public:
  TileRule(Draft& draft, const Stage& stage, const Contraction& shape, const Stage* epilogue)
      : gpu_(*draft.target.gpu),
        own_(draft, stage),
        host_(draft, epilogue != nullptr ? *epilogue : stage),
        shape_(shape),
        fused_(epilogue != nullptr),
        staging_{own_, shape},
        rows_{&*shape.row},
        columns_{&shape.column} {}

  void write() {
    on_tensor_cores_ = gpu_.tensor_cores && suits_tensor_cores(own_.stage(), shape_) &&
                       own_.decide("tensor_cores", true);
    if (on_tensor_cores_) {
      choose_warps();
    } else if (gpu_.is_processor) {
      if (own_.decide("share", true)) choose_operands();
      choose_processor_threads();
    } else {
      choose_operands();
      choose_threads();
    }
    choose_staging();

    write_blocks();
    const Names steps = staging_.operands.empty() ? Names{} : staging_.split_depth();
    if (on_tensor_cores_) {
      write_warps(steps);
    } else {
      write_threads(steps);
    }
    if (fused_) write_epilogue();
  }

 private:
  BlockUse use() const {
    const int64_t workers = rows_.workers * columns_.workers * layers_.workers;
    const int64_t sums = rows_.each * columns_.each;
    const int64_t operands = rows_.each + columns_.each;
    Tile tile{{rows_.axis->var, rows_.size()}, {columns_.axis->var, columns_.size()}};
    if (layers_.axis != nullptr) tile[layers_.axis->var] = layers_.size();
    const int64_t result_bytes = fused_ ? workers * sums * own_.lane_type().bytes() : 0;
    // The operands of the next iteration are loaded while this one's are in use.
    return {.threads = workers * (on_tensor_cores_ ? kWarp : 1),
            .shared_bytes = staging_.shared_bytes(tile) + round_up(result_bytes, 16),
            .registers = on_tensor_cores_ ? (sums / kWarp) + (operands / 2)
                                          : (sums + (2 * operands)) * result_registers(own_)};
  }

  void choose(std::string_view question, int64_t& field, std::vector<int64_t> options,
              int64_t preferred) {
    choose_fitting(own_, question, field, std::move(options), preferred, [this] { return use(); });
  }

  /// Whether blocks of that size would keep most of the device busy.
  bool fills_device(int64_t rows, int64_t columns) const {
    const double blocks = static_cast<double>(iterations(shape_.batch)) *
                          static_cast<double>(ceil_div(rows_.extent(), rows)) *
                          static_cast<double>(ceil_div(columns_.extent(), columns));
    return blocks >= 0.9 * static_cast<double>(blocks_to_fill(gpu_));
  }

  std::vector<TensorId> operand_tensors() const {
    std::vector<TensorId> tensors = shape_.strips;
    tensors.insert(tensors.end(), shape_.panels.begin(), shape_.panels.end());
    return tensors;
  }

  void choose_warps() {
    // The pads put the eight rows of a matrix load in different banks, or the four rows that the
    // lanes read for themselves.
    const std::array<Expr, 2> factors = *matrix_factors(own_.stage());
    for (const Expr& read : factors) {
      if (std::ranges::count(staging_.operands, read->tensor, &Staging::Operand::tensor) > 0)
        continue;
      const bool is_straight = read->indices.back().uses(shape_.depth[0].var);
      staging_.operands.push_back({read->tensor, is_straight ? matrix_row(read->type) : 8});
    }
    rows_.each = columns_.each = staging_.depth = kMatrixSide;
    const int64_t rows = fills_device(128, 128) && !fused_ ? 64 : 32;
    const int64_t columns = fills_device(64, 128) ? 64 : 32;
    choose("row_warps", rows_.workers, capped({1, 2, 4}, rows_.parts(kMatrixSide)),
           std::min<int64_t>(rows_.parts(rows), 2));
    choose("column_warps", columns_.workers, capped({1, 2, 4}, columns_.parts(kMatrixSide)),
           4 / rows_.workers);
    const auto sides = [](const Span& span) {
      return capped({16, 32, 64}, round_up(span.parts(span.workers), kMatrixSide));
    };
    choose("warp_columns", columns_.each, sides(columns_), columns);
    choose("warp_rows", rows_.each, sides(rows_), rows);
  }

  /// Whether all loads of the tensor are matrices whose last two dimensions are the axis and then
  /// the depth.
  bool runs_along_depth(TensorId tensor, const Axis& axis) const {
    return std::ranges::all_of(loads(own_.stage().values), [&](const Expr& read) {
      const std::vector<Index>& at = read->indices;
      return read->tensor != tensor || !uses(read, axis.var) ||
             (at.size() > 1 && at[at.size() - 2].uses(axis.var) && !at.back().uses(axis.var));
    });
  }

  void choose_operands() {
    staging_.depth = staging_.window() > 1 ? 1 : 8;
    Tile tile;
    for (const Axis& axis : all_axes(own_.stage())) tile[axis.var] = 1;
    for (const TensorId tensor : operand_tensors()) {
      if (!has_constant_box(own_.stage(), tensor, tile)) continue;
      const bool is_panel = std::ranges::count(shape_.panels, tensor) > 0;
      Staging::Operand operand{tensor};
      if (runs_along_depth(tensor, is_panel ? shape_.column : *shape_.row)) {
        // Transposed, a thread's elements are one vector. But such a copy is never asynchronous.
        const Tensor& original = own_.program().tensor(tensor);
        const int64_t word = std::max<int64_t>(own_.target().lanes(original.type), 1);
        operand.transposed =
            own_.decide("transpose_" + original.name, is_panel || !gpu_.async_copies);
        operand.pad = own_.choose("pad_" + original.name, {0, word}, word);
        (is_panel ? has_column_vectors_ : has_row_vectors_) = operand.transposed;
      }
      staging_.operands.push_back(operand);
    }
    if (!fits(gpu_, use())) staging_.operands.clear();
  }

  void choose_threads() {
    const int64_t bytes = own_.lane_type().bytes();
    const auto suits = [&](int64_t rows, int64_t columns) {
      return rows_.extent() > rows / 2 && columns_.extent() > columns / 2 &&
             fills_device(rows, columns) &&
             (!fused_ || 3 * rows * columns * bytes <= gpu_.shared_bytes);
    };
    const int64_t rows = suits(128, 64) ? 8 : 4;
    const int64_t columns = suits(128, 128) && bytes <= 4 ? 8 : 4;
    const int64_t down = std::max<int64_t>(16, 128 / columns_.parts(columns));
    choose("row_threads", rows_.workers,
           powers_of_two(std::min<int64_t>(rows_.parts(8), 4),
                         std::min({rows_.parts(2), gpu_.most_block[kY], 2 * kWarp})),
           std::min(down, rows_.parts(rows)));
    choose("column_threads", columns_.workers,
           thread_options(gpu_, kX, std::min(columns_.parts(2), 2 * kWarp), rows_.workers),
           std::min(std::max<int64_t>(16, 128 / rows_.workers), columns_.parts(columns)));
    choose_layers();
    choose("thread_columns", columns_.each,
           powers_of_two(2, std::min<int64_t>(columns_.parts(columns_.workers), 16)), columns);
    choose("thread_rows", rows_.each, capped({2, 4, 8, 16}, rows_.parts(rows_.workers)), rows);

    // Neighbours read neighbouring vectors, or else neighbouring elements, and so other banks.
    const int64_t word = std::max<int64_t>(own_.target().lanes(own_.lane_type()), 1);
    const bool vectors = has_column_vectors_ && staging_.window() == 1;
    lanes_ = own_.choose("lanes", capped({1, word}, columns_.each), vectors ? word : 1);
  }

  /// A processor runs a block's threads in turn, each with all the vector registers.
  void choose_processor_threads() {
    const int64_t lanes =
        std::max<int64_t>(own_.target().isa.vector_bytes / own_.lane_type().bytes(), 1);
    choose("thread_columns", columns_.each,
           powers_of_two(lanes / 2, std::min(columns_.extent(), 4 * lanes)), lanes);
    choose("thread_rows", rows_.each, capped({2, 4, 6, 8}, rows_.extent()), 4);
    choose("row_threads", rows_.workers, powers_of_two(1, std::min(rows_.parts(rows_.each), kWarp)),
           16);
    choose("column_threads", columns_.workers,
           thread_options(gpu_, kX, std::min(columns_.parts(columns_.each), kWarp), rows_.workers),
           4);
    lanes_ = columns_.each;
  }

  /// A convolution's rows of pixels may be too short for a block, which then takes several.
  void choose_layers() {
    if (shape_.batch.empty()) return;
    const Axis& axis = shape_.batch.back();
    const auto stays = [&](const Expr& read) {
      return moves_with(read, shape_.depth) && !uses(read, axis.var);
    };
    if (std::ranges::none_of(loads(own_.stage().values), stays)) return;
    layers_.axis = &axis;
    const int64_t beside = rows_.workers * columns_.workers;
    choose("layers", layers_.workers,
           thread_options(gpu_, kZ, std::min<int64_t>(layers_.extent(), 16), beside),
           kUsualThreads / beside);
  }

  void choose_staging() {
    if (staging_.operands.empty()) return;
    const int64_t window = staging_.window();
    const int64_t whole = staging_.whole_depth();
    const int64_t deepest = window > 1 ? 16 : gpu_.is_processor ? 256 : 64;
    std::vector<int64_t> depths = powers_of_two(staging_.depth, std::min(whole, deepest));
    if (on_tensor_cores_) depths = capped({16, 32, 64}, round_up(whole, kMatrixSide));
    const Type type = own_.program().tensor(staging_.operands[0].tensor).type;
    const int64_t usual = on_tensor_cores_ ? 4 * matrix_row(type) : window > 1 ? 32 : 16;
    choose("depth_step", staging_.depth, depths, ceil_div(usual, window));
    const int64_t preferred = !gpu_.async_copies ? 1 : on_tensor_cores_ ? 3 : 2;
    choose("buffers", staging_.buffers, capped({1, 2, 3, 4}, ceil_div(whole, staging_.depth)),
           preferred);
  }

  std::string loop(const StageDraft& stage, const Span& span) const {
    return stage.counterpart(*span.axis, own_.stage());
  }

  void write_blocks() const {
    Names blocks;
    Names inner;
    for (const Axis& axis : shape_.batch) blocks.push_back(host_.counterpart(axis, own_.stage()));
    if (layers_.workers > 1) {
      inner.push_back(blocks.back());
      blocks.back() = host_.split(blocks.back(), layers_.size(), "block").outer;
    }
    for (const Span& span : {rows_, columns_}) {
      inner.push_back(loop(host_, span));
      blocks.push_back(host_.split(inner.back(), span.size(), "block").outer);
    }
    host_.reorder({blocks, inner});
    const std::string block = bind_blocks(host_, blocks);
    if (fused_) own_.add(ComputeAt{host_.name(), block});
  }

  /// The loops of the batch that the stage still has outside its tile.
  Names batch_loops() const {
    Names loops = fused_ ? own_.names_of(shape_.batch) : Names{};
    if (fused_ && layers_.workers > 1) loops.pop_back();
    return loops;
  }

  void write_warps(const Names& steps) const {
    const SplitLoops rows = own_.split(loop(own_, rows_), rows_.each, "warp");
    const SplitLoops columns = own_.split(loop(own_, columns_), columns_.each, "warp");
    const std::string& depth = own_.name_of(shape_.depth[0]);
    own_.reorder(
        {batch_loops(), steps, {rows.outer, columns.outer, rows.inner, columns.inner, depth}});
    bind_threads(own_, rows.outer, kZ);
    bind_threads(own_, columns.outer, kY);
    staging_.write_shares(steps.back());
    own_.add(Tensorize{rows.inner, columns.inner, depth});
  }

  /// A thread's columns are vectors that lie a whole row of threads apart, so that a warp's loads
  /// and stores are consecutive.
  void write_threads(const Names& steps) const {
    const std::string row = loop(own_, rows_);
    const std::string column = loop(own_, columns_);
    Names threads;
    if (layers_.workers > 1) {
      threads.push_back(loop(own_, layers_));
      bind_threads(own_, threads.back(), kZ);
    }
    SplitLoops rows = has_row_vectors_ ? own_.split(row, rows_.each, "thread")
                                       : own_.split(row, rows_.workers, "turn");
    if (!has_row_vectors_) std::swap(rows.outer, rows.inner);
    bind_threads(own_, rows.outer, kY);
    const SplitLoops columns =
        deal(own_, own_.split(column, lanes_, "vector").outer, columns_.workers, kX);
    threads.insert(threads.end(), {rows.outer, columns.inner});

    const Names depth = own_.names_of(shape_.depth);
    own_.reorder({batch_loops(), steps, threads, depth, {rows.inner, columns.outer, column}});
    own_.add(Unroll{rows.inner});
    own_.add(Unroll{columns.outer});
    own_.add(Vectorize{column});
    write_unrolling(depth);
    if (!steps.empty()) staging_.write_shares(steps.back());
  }

  bool is_ragged() const {
    const auto divides = [](int64_t size, const Axis& axis) {
      return floor_mod(axis.extent, size) == 0;
    };
    return !divides(rows_.size(), *rows_.axis) || !divides(columns_.size(), *columns_.axis) ||
           !std::ranges::equal(staging_.steps(), shape_.depth, divides);
  }

  void write_unrolling(const Names& depth) const {
    constexpr int64_t kMostOperations = 1024;
    const int64_t most = kMostOperations / (rows_.each * columns_.each);
    const int64_t window = staging_.window();
    if (staging_.operands.empty()) {
      unroll_fold(own_, most);
      return;
    }
    const std::vector<int64_t> options =
        window > 1 ? std::vector{int64_t{1}, staging_.steps().back(), window}
                   : powers_of_two(1, std::min<int64_t>(staging_.depth, 32));
    // A processor may run all threads through each iteration of a loop between barriers, and so
    // keep their tiles in memory. But it takes very long to compile many copies that have guards.
    const int64_t whole = window > 1 ? window : staging_.depth;
    const int64_t preferred = gpu_.is_processor ? (is_ragged() ? 1 : whole)
                              : window > 1      ? whole
                                                : 8;
    unroll_inner(own_, depth, staging_.steps(),
                 own_.choose("unroll", capped(options, most), preferred));
  }

  /// The block's threads sweep the tile that they have left in shared memory.
  void write_epilogue() const {
    const std::string row = loop(host_, rows_);
    const std::string column = loop(host_, columns_);
    const int64_t across = on_tensor_cores_ ? kWarp : columns_.workers;
    const int64_t lanes =
        on_tensor_cores_ ? std::clamp<int64_t>(columns_.size() / kWarp, 1, 4) : lanes_;
    if (on_tensor_cores_) {
      deal(host_, deal(host_, row, columns_.workers, kY).outer, rows_.workers, kZ);
    } else {
      deal(host_, row, rows_.workers, kY);
    }
    if (layers_.workers > 1) bind_threads(host_, loop(host_, layers_), kZ);
    deal(host_, host_.split(column, lanes, "vector").outer, across, kX);
    host_.add(Vectorize{column});
  }

  const Gpu& gpu_;
  StageDraft own_;
  StageDraft host_;  ///< It has the block loops: the epilogue, or else the contraction itself.
  const Contraction& shape_;
  bool fused_;
  bool on_tensor_cores_ = false;
  Staging staging_;
  Span rows_;
  Span columns_;
  Span layers_;  ///< A batch axis along which an operand is reused.
  int64_t lanes_ = 1;
  bool has_row_vectors_ = false;  ///< Whether consecutive rows lie side by side in shared memory.
  bool has_column_vectors_ = !shape_.strided_columns;
};

}  // namespace

void draft_gpu_tiles(Draft& draft, const Stage& stage, const Contraction& shape,
                     const Stage* epilogue) {
  TileRule(draft, stage, shape, epilogue).write();
}

}  // namespace strop
