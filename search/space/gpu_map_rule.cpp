#include "search/space/gpu_map_rule.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/gpu_budget.h"
#include "search/space/gpu_loops.h"
#include "search/space/stage_graph.h"

namespace strop {
namespace {

class MapRule {
 public:
  MapRule(Draft& draft, const Stage& stage, const Stage* fold)
      : draft_(draft),
        gpu_(*draft.target.gpu),
        own_(draft, stage),
        fold_(fold),
        axes_(part_axes(stage)) {}

  void write() {
    if (axes_.independent.empty()) return;
    // A vector that ran on from one row to the next would have the fold compute both rows whole.
    const std::vector<Axis>& axes = axes_.independent;
    const auto run = fold_ != nullptr ? axes.end() - 1 : axes.begin();
    lanes_ = choose_lanes(own_, {run, axes.end()});
    choose_threads();

    Names vectors = own_.names_of({axes.begin(), run});
    vectors.push_back(flatten(own_, {run, axes.end()}, lanes_));
    const SplitLoops threads = deal(own_, own_.fuse(vectors), threads_, kX);
    Names outer{threads.outer, threads.inner};
    if (turns_ > 1) {
      outer = {own_.split(threads.outer, turns_, "block").outer, threads.inner, threads.outer};
      own_.add(Unroll{threads.outer});
    }
    const Names lanes = lanes_ > 1 ? Names{own_.name_of(axes_.independent.back())} : Names{};
    own_.reorder({outer, deal_depth(), lanes});
    bind_blocks(own_, {outer.front()});
    if (own_.stage().reduction && depth_threads_ == 1) unroll_fold(own_);
    if (fold_ != nullptr) write_fold(threads.inner);
  }

 private:
  BlockUse use() const {
    const int64_t threads = threads_ * depth_threads_;
    return {.threads = threads,
            .shared_bytes = depth_threads_ > 1 ? merge_bytes(own_, threads * lanes_) : 0,
            .registers = 2 * lanes_ * turns_ * result_registers(own_)};
  }

  void choose_threads() {
    const auto use = [this] { return this->use(); };
    const int64_t vectors = ceil_div(iterations(axes_.independent), lanes_);
    const int64_t fill = blocks_to_fill(gpu_) * gpu_.resident_threads;
    const bool is_deep = own_.stage().reduction && !is_ordered(own_.stage()) &&
                         !gpu_.is_processor && fold_length(own_.stage()) >= 2 * kWarp;
    if (is_deep && vectors < fill) {
      // Too few results to fill the device: the other threads share the depth.
      choose_fitting(own_, "threads", threads_,
                     powers_of_two(kWarp / 4, std::min(vectors, 4 * kWarp)), kWarp, use);
      const int64_t depth = estimate(longest_axis(axes_.others).extent);
      choose_fitting(own_, "depth_threads", depth_threads_,
                     thread_options(gpu_, kY, depth / 4, threads_), kUsualThreads / threads_, use);
      return;
    }
    // Small blocks spread a small result over more multiprocessors.
    const int64_t spread = std::ranges::all_of(axes_.independent, has_constant_extent)
                               ? std::min(vectors / blocks_to_fill(gpu_), kUsualThreads)
                               : kUsualThreads;
    choose_fitting(own_, "threads", threads_, thread_options(gpu_, kX, vectors, 1), spread, use);
    if (!own_.stage().is_map() || fold_ != nullptr) return;
    const int64_t preferred = vectors < 4 * fill ? 1 : lanes_ > 1 ? 2 : 4;
    choose_fitting(own_, "turns", turns_, capped({1, 2, 4, 8}, vectors / threads_), preferred, use);
  }

  /// Returns the loops that the other axes have become.
  Names deal_depth() const {
    Names loops = own_.names_of(axes_.others);
    if (depth_threads_ == 1) return loops;
    const Axis& longest = longest_axis(axes_.others);
    const SplitLoops depth = deal(own_, own_.name_of(longest), depth_threads_, kY);
    std::erase(loops, depth.inner);
    loops.insert(loops.begin(), depth.inner);
    loops.push_back(depth.outer);
    const int64_t trips = estimate(longest.extent) / depth_threads_;
    const int64_t copies = own_.choose("unroll", capped({1, 2, 4, 8}, trips), 4);
    if (copies > 1) own_.add(Unroll{depth.outer, copies});
    return loops;
  }

  void write_fold(const std::string& level) const {
    const StageDraft fold(draft_, *fold_);
    fold.add(ComputeAt{own_.name(), level});
    if (lanes_ > 1) fold.add(Unroll{fold.name_of(fold_->axes.back())});
    unroll_fold(fold);
  }

  Draft& draft_;
  const Gpu& gpu_;
  StageDraft own_;
  const Stage* fold_;
  PartedAxes axes_;
  int64_t lanes_ = 1;
  int64_t threads_ = 1;
  int64_t depth_threads_ = 1;
  int64_t turns_ = 1;  ///< The vectors of each thread.
};

}  // namespace

void draft_gpu_map(Draft& draft, const Stage& stage, const Stage* fold) {
  MapRule(draft, stage, fold).write();
}

}  // namespace strop
