#include "search/space/gpu_row_rule.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_budget.h"
#include "search/space/gpu_loops.h"

namespace strop {
namespace {

std::vector<Axis> within_row(const Stage& stage, size_t row_axes) {
  return {stage.axes.begin() + static_cast<ptrdiff_t>(row_axes), stage.axes.end()};
}

/// What one row of the member takes of shared memory. An output stays in the caller's memory.
int64_t row_bytes(const Program& program, const Stage& member, size_t row_axes) {
  int64_t bytes = 0;
  for (const TensorId result : member.results) {
    if (!program.is_output(result)) bytes += program.tensor(result).type.bytes();
  }
  return bytes * iterations(within_row(member, row_axes));
}

/// One stage's pass along a row.
struct Sweep {
  StageDraft stage;
  std::vector<Axis> axes;  ///< Those that the row's threads share. There may be none.
  bool folds = false;      ///< Whether those are the reduced ones.
  int64_t lanes = 1;

  int64_t vectors() const { return ceil_div(iterations(axes), lanes); }
};

class RowRule {
 public:
  RowRule(Draft& draft, const RowGroup& group)
      : gpu_(*draft.target.gpu), group_(group), host_(draft, *group.host) {
    for (const Stage* member : group.members) add_sweep({draft, *member});
    add_sweep(host_);
  }

  void write() {
    const std::vector<Axis>& axes = group_.host->axes;
    const std::vector<Axis> row_axes(axes.begin(),
                                     axes.begin() + static_cast<ptrdiff_t>(group_.row_axes));
    choose_threads(row_axes);
    if (!row_axes.empty()) {
      Names blocks = host_.names_of(row_axes);
      blocks.back() = host_.split(blocks.back(), rows_, "block").outer;
      const std::string block = bind_blocks(host_, blocks);
      for (const Sweep& sweep : sweeps_) {
        const StageDraft& stage = sweep.stage;
        if (&stage.stage() != group_.host) stage.add(ComputeAt{host_.name(), block});
        bind_rows(sweep);
      }
    }
    for (const Sweep& sweep : sweeps_) write_sweep(sweep);
  }

 private:
  void add_sweep(const StageDraft& stage) {
    const std::optional<Reduction>& reduction = stage.stage().reduction;
    std::vector<Axis> axes = within_row(stage.stage(), group_.row_axes);
    const bool folds = reduction && iterations(reduction->axes) >= iterations(axes);
    if (folds) axes = reduction->axes;
    const bool innermost = folds || (!reduction && !axes.empty());
    sweeps_.push_back({stage, axes, folds, innermost ? choose_lanes(stage, axes) : 1});
  }

  BlockUse use() const {
    BlockUse use{.threads = threads_ * rows_};
    for (const Stage* member : group_.members) {
      use.shared_bytes +=
          round_up(rows_ * row_bytes(host_.program(), *member, group_.row_axes), 16);
    }
    for (const Sweep& sweep : sweeps_) {
      use.shared_bytes += merge_bytes(sweep.stage, use.threads);
      use.registers = std::max(use.registers, 2 * sweep.lanes * result_registers(sweep.stage));
    }
    return use;
  }

  void choose_threads(const std::vector<Axis>& row_axes) {
    constexpr int64_t kUsualTurns = 8;
    const auto use = [this] { return this->use(); };
    const int64_t vectors = std::ranges::max_element(sweeps_, {}, &Sweep::vectors)->vectors();
    const int64_t rows = row_axes.empty() ? 1 : estimate(row_axes.back().extent);

    // A warp for a row needs no barrier. Long rows, and few, take more.
    const int64_t to_fill = blocks_to_fill(gpu_) * 2 * kUsualThreads / iterations(row_axes);
    const int64_t preferred = std::max(std::clamp(vectors / kUsualTurns, kWarp, kUsualThreads),
                                       std::min(to_fill, vectors / 2));
    const int64_t fewest = gpu_.is_processor ? 1 : std::min(kWarp, vectors / kUsualTurns);
    choose_fitting(host_, "row_threads", threads_,
                   powers_of_two(fewest, std::min(vectors, gpu_.most_block[kX])),
                   gpu_.is_processor ? 1 : preferred, use);

    const int64_t block = gpu_.is_processor ? 8 : kUsualThreads / 2;
    choose_fitting(host_, "rows", rows_, thread_options(gpu_, kY, rows, threads_),
                   ceil_div(block, threads_), use);
    // Unrolled whole, a thread's loads are all under way at once, and later sweeps can reuse them.
    const int64_t turns = vectors / threads_;
    copies_ = host_.choose("unroll", capped({1, 2, 4, 8}, turns), turns <= kUsualTurns ? turns : 4);
  }

  void bind_rows(const Sweep& sweep) const {
    const StageDraft& stage = sweep.stage;
    const std::string& row = stage.name_of(stage.stage().axes[group_.row_axes - 1]);
    // An accumulator lies outside the threads that merge, and should hold one result.
    if (sweep.folds)
      stage.reorder({stage.names_of(within_row(stage.stage(), group_.row_axes)), {row}});
    bind_threads(stage, row, threads_ > 1 ? kY : kX);
  }

  void write_sweep(const Sweep& sweep) const {
    if (sweep.axes.empty()) return;
    std::string turns = flatten(sweep.stage, sweep.axes, sweep.lanes);
    if (threads_ > 1) {
      const SplitLoops loops = deal(sweep.stage, turns, threads_, kX);
      turns = loops.outer;
      sweep.stage.reorder({{loops.inner, loops.outer}});
    }
    const int64_t copies = std::min(copies_, sweep.vectors() / threads_);
    if (copies > 1) sweep.stage.add(Unroll{turns, copies});
  }

  const Gpu& gpu_;
  const RowGroup& group_;
  StageDraft host_;
  std::vector<Sweep> sweeps_;
  int64_t threads_ = 1;  ///< For each row.
  int64_t rows_ = 1;     ///< In a block.
  int64_t copies_ = 1;   ///< Of a sweep's body.
};

}  // namespace

void draft_gpu_rows(Draft& draft, const RowGroup& group) { RowRule(draft, group).write(); }

bool fits_in_block(const Draft& draft, const Stage& member, size_t row_axes) {
  const int64_t bytes = row_bytes(draft.program, member, row_axes);
  return bytes == 0 || (std::ranges::all_of(within_row(member, row_axes), has_constant_extent) &&
                        bytes <= draft.target.gpu->shared_bytes / 4);
}

}  // namespace strop
