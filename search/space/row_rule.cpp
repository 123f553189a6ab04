#include "search/space/row_rule.h"

#include <algorithm>
#include <set>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/dot_groups.h"

namespace strop {
namespace {

using Names = std::vector<std::string>;

class RowRule {
 public:
  RowRule(Draft& draft, const RowGroup& group)
      : draft_(draft), target_(draft.target), group_(group), host_(draft, *group.host) {
    work_ = iterations(all_axes(*group.host));
    for (const Stage* member : group.members) work_ += iterations(all_axes(*member));
  }

  void write() {
    const Stage& host = *group_.host;
    const bool flat =
        group_.row_axes == 0 || (!host.reduction && is_dense(draft_.program, host, host.axes));
    if (group_.members.empty() && flat) {
      write_flat();
      return;
    }
    const std::vector<Axis> row_axes(host.axes.begin(), host.axes.begin() + row_count());
    const bool parallel = host_.decide_on_threads(work_);
    const int64_t rows = ceil_div(estimate(row_axes.back().extent),
                                  parallel && row_axes.size() == 1 ? target_.threads : 1);
    rows_ = transposes() ? host_.choose("rows", capped({8, 16, 32, 64}, rows), 16)
                         : host_.choose("rows", capped({1, 2, 3, 4, 6, 8}, rows), preferred_rows());

    Names outer = host_.names_of(row_axes);
    outer.back() = host_.split(outer.back(), rows_, "tile").outer;
    if (parallel) {
      outer = {host_.fuse(outer)};
      host_.add(Parallel{outer.back()});
    }
    for (const Stage* member : group_.members) {
      const StageDraft stage(draft_, *member);
      stage.add(ComputeAt{host_.name(), outer.back()});
      write_pass(stage);
    }
    write_pass(host_);
  }

 private:
  ptrdiff_t row_count() const { return static_cast<ptrdiff_t>(group_.row_axes); }
  int64_t lanes(const StageDraft& stage) const { return target_.lanes(stage.lane_type()); }

  int64_t row_bytes() const {
    const std::vector<Axis> axes = all_axes(*group_.host);
    return iterations({axes.begin() + row_count(), axes.end()}) * host_.lane_type().bytes();
  }

  /// A reduction's latency hides behind other rows', as long as they all stay in L1.
  int64_t preferred_rows() const {
    if (group_.members.empty()) return group_.host->reduction ? 4 : 1;
    if (row_bytes() <= target_.caches.l1 / 32) return 4;
    return row_bytes() <= target_.caches.l1 / 2 ? 2 : 1;
  }

  /// A load waits for an earlier store to the same place in another page.
  bool rows_alias() const { return row_bytes() % 4096 == 0; }

  /// Whether the host is a lone map that reads down columns, and so does best in square blocks.
  bool transposes() const {
    const Stage& host = *group_.host;
    return !host.reduction && group_.members.empty() &&
           std::ranges::any_of(loads(host), [&](const Expr& read) {
             return is_strided(draft_.program, read, host.axes.back().var) &&
                    read->indices.back().uses(host.axes[group_.row_axes - 1].var);
           });
  }

  /// One long loop, for a stage with no rows or with no need of them.
  void write_flat() const {
    const Stage& stage = host_.stage();
    std::vector<Axis> axes =
        stage.reduction ? std::vector{stage.reduction->axes.back()} : stage.axes;
    if (axes.empty()) return;
    const int64_t vectors = choose_vectors(host_, iterations(axes), 1);
    std::string whole = host_.fuse(host_.names_of(axes));
    split_dot_group(host_, whole, choose_dot_group(host_, axes.back()));
    const SplitLoops loops = host_.split(whole, vectors * lanes(host_), "step");
    host_.add(Vectorize{loops.inner});
    if (!stage.reduction && host_.decide_on_threads(work_)) host_.add(Parallel{loops.outer});
  }

  int64_t choose_vectors(const StageDraft& stage, int64_t extent, int64_t rows) const {
    // A reduction wants eight independent chains, each in a register.
    const int64_t room = std::max<int64_t>(
        (target_.isa.vector_registers - 4) / rows / std::ssize(stage.stage().results), 1);
    const int64_t most = std::min(room, ceil_div(extent, lanes(stage)));
    std::vector<int64_t> options{1, 2, 4, 8};
    std::erase_if(options, [&](int64_t vectors) { return vectors > most; });
    return stage.choose("vectors", options, ceil_div(stage.stage().reduction ? 8 : 4, rows));
  }

  /// Whether the rows of a map read the same vectors, such as a norm's scale.
  bool shares_loads(const StageDraft& stage) const {
    const std::vector<Axis>& axes = stage.stage().axes;
    return std::ranges::any_of(loads(stage.stage()), [&](const Expr& read) {
      return uses(read, axes.back().var) && !uses(read, axes[group_.row_axes - 1].var);
    });
  }

  /// One stage's sweep over the rows of a tile.
  void write_pass(const StageDraft& stage) const {
    const std::vector<Axis> axes = all_axes(stage.stage());
    const std::string& row = stage.name_of(axes[group_.row_axes - 1]);
    if (axes.size() == group_.row_axes) {
      if (rows_ > 1) stage.add(Vectorize{row});
      return;
    }

    const bool blocked = transposes();
    const bool interleaved =
        rows_ > 1 && (blocked || stage.stage().reduction ||
                      stage.decide("interleave", shares_loads(stage) && !rows_alias()));
    const int64_t vectors =
        choose_vectors(stage, estimate(axes.back().extent), interleaved && !blocked ? rows_ : 1);
    Names inner = stage.names_of({axes.begin() + row_count(), axes.end()});
    split_dot_group(stage, inner.back(), choose_dot_group(stage, axes.back()));
    const SplitLoops columns = stage.split(inner.back(), vectors * lanes(stage), "step");
    inner.back() = columns.outer;
    if (interleaved) stage.reorder({inner, {row}});
    if (rows_ > 1 && !blocked) stage.add(Unroll{row});
    stage.add(Vectorize{columns.inner});
    if (!blocked) write_prefetches(stage, axes[group_.row_axes - 1], axes.back(), columns.outer);
  }

  /// While a pass works on rows that are in cache, memory can deliver the next ones.
  void write_prefetches(const StageDraft& stage, const Axis& row, const Axis& column,
                        const std::string& step) const {
    const auto offer = [&](TensorId id, bool preferred) {
      const Tensor& tensor = draft_.program.tensor(id);
      const bool local = !draft_.program.is_output(id) &&
                         std::ranges::count(group_.members, draft_.program.producer(id)) > 0;
      if (local || footprint_bytes(tensor) <= target_.caches.l1) return;
      const bool far = footprint_bytes(tensor) > target_.caches.l2;
      const int64_t tiles =
          stage.choose("prefetch_" + tensor.name, {0, 1, 2}, far && preferred ? 1 : 0);
      if (tiles > 0) stage.add(PrefetchAt{tensor.name, step, stage.name_of(row), tiles * rows_});
    };

    std::set<TensorId> streamed;
    for (const Expr& read : loads(stage.stage().values)) {
      if (uses(read, row.var) && uses(read, column.var) &&
          !is_strided(draft_.program, read, column.var)) {
        streamed.insert(read->tensor);
      }
    }
    for (const TensorId tensor : streamed) offer(tensor, is_second_reader(stage.stage(), tensor));
    if (!stage.stage().reduction) offer(stage.stage().id(), only_reduces());
  }

  /// Whether the stage is the first to read the tensor's rows once another has fetched them.
  bool is_second_reader(const Stage& stage, TensorId tensor) const {
    const std::vector<Read> reads = reads_of(draft_.program, tensor);
    const auto second = std::ranges::find_if(
        reads, [&](const Read& read) { return read.stage != reads.front().stage; });
    return second != reads.end() && second->stage->id() == stage.id();
  }

  /// Whether there are members, and none stores whole rows, which would bring in the result's.
  bool only_reduces() const {
    return !group_.members.empty() && std::ranges::all_of(group_.members, [&](const Stage* member) {
      return member->axes.size() < group_.host->axes.size();
    });
  }

  Draft& draft_;
  const Target& target_;
  const RowGroup& group_;
  StageDraft host_;
  int64_t work_ = 0;
  int64_t rows_ = 1;  ///< In a tile.
};

}  // namespace

void draft_rows(Draft& draft, const RowGroup& group) { RowRule(draft, group).write(); }

}  // namespace strop
