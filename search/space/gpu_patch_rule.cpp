#include "search/space/gpu_patch_rule.h"

#include <algorithm>
#include <map>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_budget.h"
#include "search/space/gpu_loops.h"

namespace strop {
namespace {

/// Caches serve fewer readings of each element about as well as shared memory does.
constexpr int64_t kManyReadings = 6;

class PatchRule {
 public:
  PatchRule(Draft& draft, const Stage& stage)
      : gpu_(*draft.target.gpu), own_(draft, stage), stage_(stage), column_(stage.axes.back()) {
    if (stage.axes.size() > 1) row_ = &stage.axes[stage.axes.size() - 2];
    for (const Expr& read : loads(stage.values)) {
      if (const Axis* axis = transposed_axis(read)) row_ = axis;
    }
  }

  bool write() {
    const bool pays = find_shared();
    if (shared_.empty() || !fits(gpu_, use()) ||
        !own_.decide("patches", pays && !gpu_.is_processor)) {
      return false;
    }
    choose_threads();
    write_loops();
    return true;
  }

 private:
  /// The axis along which the load is contiguous, if it jumps along the columns.
  const Axis* transposed_axis(const Expr& read) const {
    if (!is_strided(own_.program(), read, column_.var)) return nullptr;
    const auto axis = std::ranges::find_if(stage_.axes, [&](const Axis& other) {
      return other.extent != 1 && read->indices.back().stride(other.var) == 1;
    });
    return axis == stage_.axes.end() || axis->var == column_.var ? nullptr : &*axis;
  }

  Tile tile(int64_t rows, int64_t columns) const {
    Tile tile{{column_.var, columns}};
    if (row_ != nullptr) tile[row_->var] = rows;
    for (const Axis& axis : part_axes(stage_).others) tile[axis.var] = estimate(axis.extent);
    return tile;
  }

  /// Returns whether sharing them is likely to pay.
  bool find_shared() {
    const Tile typical = tile(kWarp, kWarp);
    std::map<TensorId, int64_t> readings;
    bool pays = false;
    for (const Expr& read : loads(stage_.values)) {
      if (!uses(read, column_.var) || !has_constant_box(stage_, read->tensor, typical)) continue;
      int64_t bytes = read->type.bytes();
      for (const auto& [axis, count] : typical) bytes *= uses(read, axis) ? count : 1;
      const int64_t times =
          (readings[read->tensor] += bytes) / box_bytes(own_, read->tensor, typical, 0);
      const bool transposed = row_ != nullptr && transposed_axis(read) == row_;
      // A column of the box is read at once, and an odd stride spreads it over the banks.
      if (transposed) shared_[read->tensor] = ceil_div(4, read->type.bytes());
      if (times > 1) shared_.try_emplace(read->tensor, 0);
      pays |= transposed || times >= kManyReadings;
    }
    return pays;
  }

  BlockUse use() const {
    BlockUse use{.threads = column_threads_ * row_threads_,
                 .registers = 2 * turns_ * result_registers(own_)};
    for (const auto& [tensor, pad] : shared_) {
      use.shared_bytes +=
          box_bytes(own_, tensor, tile(row_threads_ * turns_, column_threads_), pad);
    }
    return use;
  }

  void choose_threads() {
    const auto use = [this] { return this->use(); };
    const int64_t rows = row_ != nullptr ? estimate(row_->extent) : 1;
    const int64_t columns = std::min(estimate(column_.extent), gpu_.most_block[kX]);
    choose_fitting(own_, "column_threads", column_threads_,
                   powers_of_two(std::max(kWarp / 2, 2 * kWarp / rows), columns),
                   std::max(kWarp, kUsualThreads / rows), use);
    choose_fitting(own_, "row_threads", row_threads_,
                   thread_options(gpu_, kY, rows, column_threads_), kUsualThreads / column_threads_,
                   use);
    choose_fitting(own_, "thread_rows", turns_, capped({1, 2, 4, 8}, ceil_div(rows, row_threads_)),
                   4, use);
  }

  void write_loops() const {
    Names blocks = own_.names_of(stage_.axes);
    Names inner;
    if (row_ != nullptr) {
      const std::string& row = own_.name_of(*row_);
      *std::ranges::find(blocks, row) = own_.split(row, row_threads_ * turns_, "block").outer;
      const SplitLoops rows = deal(own_, row, row_threads_, kY);
      inner = {rows.inner, rows.outer};
      if (turns_ > 1) own_.add(Unroll{rows.outer});
    }
    const SplitLoops columns = own_.split(blocks.back(), column_threads_, "block");
    blocks.back() = columns.outer;
    own_.reorder({blocks, {columns.inner}, inner});
    bind_threads(own_, columns.inner, kX);
    const std::string block = bind_blocks(own_, blocks);
    if (stage_.reduction) unroll_fold(own_);
    for (const auto& [tensor, pad] : shared_) {
      own_.add(Share{own_.program().tensor(tensor).name, block, pad});
    }
  }

  const Gpu& gpu_;
  StageDraft own_;
  const Stage& stage_;
  const Axis& column_;
  const Axis* row_ = nullptr;
  std::map<TensorId, int64_t> shared_;  ///< Each with its padding.
  int64_t column_threads_ = 1;
  int64_t row_threads_ = 1;
  int64_t turns_ = 1;  ///< The rows of each thread.
};

}  // namespace

bool draft_gpu_patches(Draft& draft, const Stage& stage) {
  constexpr int64_t kLargestWindow = 1024;
  const std::vector<Axis> window = part_axes(stage).others;
  return !stage.effect && !stage.axes.empty() && std::ranges::all_of(window, has_constant_extent) &&
         iterations(window) <= kLargestWindow && PatchRule(draft, stage).write();
}

}  // namespace strop
