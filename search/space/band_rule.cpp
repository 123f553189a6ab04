#include "search/space/band_rule.h"

#include <algorithm>
#include <map>

#include "core/schedule/schedule.h"
#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/chain.h"
#include "search/space/stage_graph.h"

namespace strop {
namespace {

/// A band's extent along the first few axes of a chain. It has all of the others.
using Cut = std::vector<int64_t>;

/// Twelve rows make whole register tiles of most heights, but even shares for threads count more.
int64_t band_size(int64_t extent, int64_t wanted, int64_t shares) {
  for (const int64_t unit : {12, 4}) {
    const int64_t size = balanced(extent, wanted, unit, shares);
    const int64_t longest_share = ceil_div(ceil_div(extent, size), shares) * size;
    if (unit <= wanted && (shares == 1 || longest_share * shares - extent <= extent / 16))
      return size;
  }
  return balanced(extent, wanted, 1, shares);
}

class BandRule {
 public:
  BandRule(Draft& draft, const Stage& host, const Chain& chain)
      : draft_(draft), host_(draft, host), chain_(chain) {
    int64_t work = iterations(all_axes(host));
    for (const Stage* member : chain.members) {
      work = std::max(work, iterations(all_axes(*member)));
      bytes_ += static_cast<double>(footprint_bytes(draft.program.tensor(member->id())));
    }
    if (bytes_ > static_cast<double>(draft.target.caches.l1)) {
      threads_ = host_.decide_on_threads(work, "parallel_bands") ? draft.target.threads : 1;
      offer_cuts();
    }
  }

  std::optional<Band> write() {
    if (cuts_.empty()) return std::nullopt;
    std::vector<int64_t> options{0};
    for (const auto& [bands, cut] : cuts_) options.push_back(bands);
    const int64_t bands = host_.choose("bands", options, preferred_bands());
    if (bands == 0) return std::nullopt;

    const size_t earlier = draft_.steps.size();
    const std::string loop = write_loop(cuts_.at(bands));
    Steps rehearsal(draft_.steps.begin() + static_cast<ptrdiff_t>(earlier), draft_.steps.end());
    for (const Stage* member : chain_.members) {
      rehearsal.push_back({StageDraft(draft_, *member).name(), ComputeAt{host_.name(), loop}});
    }
    if (is_legal(draft_.program, rehearsal)) {
      return Band{chain_.members, loop, threads_ > 1, shrink(cuts_.at(bands))};
    }
    draft_.steps.resize(earlier);
    return std::nullopt;
  }

 private:
  int64_t extent(size_t position) const {
    return estimate(host_.stage().axes[chain_.axes[position]].extent);
  }

  /// Cuts whose temporaries take from a quarter of L1 to twice L2, and that keep all threads busy.
  void offer_cuts() {
    const Caches& caches = draft_.target.caches;
    int64_t outer = 1;
    for (size_t position = 0; position < chain_.axes.size(); outer *= extent(position++)) {
      if (outer > int64_t{1} << 30) return;
      const int64_t shares = outer % threads_ == 0 || outer >= 8 * threads_ ? 1 : threads_;
      for (const int64_t wanted : {1, 2, 4, 8, 12, 24, 48, 96, 192, 384, 768, 1536}) {
        const int64_t size = band_size(extent(position), wanted, shares);
        const int64_t bands = outer * ceil_div(extent(position), size);
        const double bytes = bytes_ / static_cast<double>(bands);
        if (bands < std::max<int64_t>(threads_, 2) || bytes < static_cast<double>(caches.l1) / 4 ||
            bytes > 2 * static_cast<double>(caches.l2)) {
          continue;
        }
        Cut cut(position, 1);
        cut.push_back(size);
        cuts_.emplace(bands, cut);
      }
    }
  }

  /// Each band packs its own panels, and computes its own margin round a stencil.
  bool repeats_much(const Cut& cut) const {
    constexpr int64_t kFewRows = 96;
    constexpr int64_t kFewLines = 8;
    const Program band = shrink(cut);
    return std::ranges::any_of(chain_.followers, [&](const auto& entry) {
      const auto& [whole, followers] = entry;
      const Stage& part = *band.producer(whole->id());
      const size_t axis = followers.at(chain_.axes[cut.size() - 1]);
      const int64_t size = estimate(part.axes[axis].extent);
      if (size == estimate(whole->axes[axis].extent)) return false;
      const auto is_packed_often = [&](const Expr& read) {
        return !uses(read, part.axes[axis].var) &&
               iterations(reuse_axes(read, part.axes)) < kFewRows;
      };
      if (as_tiled(band, part) && std::ranges::any_of(loads(part.values), is_packed_often))
        return true;
      return size < kFewLines &&
             std::ranges::any_of(
                 reads_of(draft_.program, *whole),
                 [&](const Read& read) { return !read.load->indices[axis].as_var(); });
    });
  }

  /// The fewest bands that fit L1, or L2 if arithmetic sets the pace, while they repeat little.
  int64_t preferred_bands() const {
    const Caches& caches = draft_.target.caches;
    const bool computes = std::ranges::any_of(chain_.followers, [&](const auto& entry) {
      const std::optional<Contraction> shape = as_tiled(draft_.program, *entry.first);
      return shape && shape->row;
    });
    const auto room = static_cast<double>(computes ? caches.l2 : caches.l1 / 2);
    int64_t best = 0;
    for (const auto& [bands, cut] : cuts_) {
      if (bytes_ / static_cast<double>(std::max<int64_t>(best, 1)) <= room || repeats_much(cut))
        break;
      best = bands;
    }
    return best;
  }

  std::string write_loop(const Cut& cut) const {
    std::vector<std::string> bands;
    for (size_t position = 0; position < cut.size(); ++position) {
      const Axis& axis = host_.stage().axes[chain_.axes[position]];
      bands.push_back(host_.split(host_.name_of(axis), cut[position], "band").outer);
    }
    host_.reorder({bands, host_.names_of(host_.stage().axes)});
    if (threads_ == 1) return bands.back();
    std::string fused = host_.fuse(bands);
    host_.add(Parallel{fused});
    return fused;
  }

  /// The extents are estimates: they leave out a stencil's margin.
  Program shrink(const Cut& cut) const {
    Program program = draft_.program;
    for (Stage& stage : program.stages) {
      const auto entry = chain_.followers.find(draft_.program.producer(stage.id()));
      if (entry == chain_.followers.end()) continue;
      for (size_t position = 0; position < cut.size(); ++position) {
        const size_t axis = entry->second.at(chain_.axes[position]);
        Index& length = stage.axes[axis].extent;
        const int64_t scale = std::max<int64_t>(estimate(length) / extent(position), 1);
        length = std::min(cut[position] * scale, estimate(length));
        if (entry->first == &host_.stage()) continue;
        for (const TensorId result : stage.results) {
          program.tensors[static_cast<size_t>(result)].shape[axis] = length;
        }
      }
    }
    return program;
  }

  Draft& draft_;
  StageDraft host_;
  const Chain& chain_;
  double bytes_ = 0;  ///< Of all the members' results.
  int64_t threads_ = 1;
  std::map<int64_t, Cut> cuts_;  ///< By the number of bands.
};

}  // namespace

std::optional<Band> draft_band(Draft& draft, const Stage& host,
                               const std::vector<const Stage*>& candidates,
                               const std::vector<const Stage*>& absorbed) {
  if (host.effect) return std::nullopt;
  const Chain chain = find_chain(draft.program, host, candidates);
  const auto is_absorbed = [&](const Stage* stage) {
    return std::ranges::count(absorbed, stage) > 0;
  };
  if (std::ranges::all_of(chain.members, is_absorbed)) return std::nullopt;
  return BandRule(draft, host, chain).write();
}

}  // namespace strop
