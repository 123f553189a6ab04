#include "search/space/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/support/integers.h"

namespace strop {

StageDraft::StageDraft(Draft& draft, const Stage& stage) : draft_(draft), stage_(stage) {}

std::vector<std::string> StageDraft::names_of(const std::vector<Axis>& axes) const {
  std::vector<std::string> names;
  names.reserve(axes.size());
  for (const Axis& axis : axes) names.push_back(name_of(axis));
  return names;
}

const std::string& StageDraft::counterpart(const Axis& axis, const Stage& other) const {
  const auto dimension = std::ranges::find(other.axes, axis.var, &Axis::var) - other.axes.begin();
  return name_of(stage_.axes[dimension]);
}

int64_t StageDraft::choose(std::string_view question, std::vector<int64_t> options,
                           int64_t preferred) const {
  std::ranges::sort(options);
  options.erase(std::unique(options.begin(), options.end()), options.end());
  if (options.size() == 1) return options.front();
  const int64_t nearest = std::ranges::min(options, {}, [&](int64_t option) {
    return std::abs(std::log1p(option) - std::log1p(preferred));
  });
  return draft_.chooser.choose({fmt::format("{}.{}", name(), question), options, nearest});
}

bool StageDraft::decide(std::string_view question, bool preferred) const {
  return choose(question, {0, 1}, preferred ? 1 : 0) == 1;
}

bool StageDraft::decide_on_threads(int64_t iterations, std::string_view question) const {
  // A fork and a join cost about as much as ten thousand vectorized iterations.
  if (draft_.target.threads == 1 || iterations < 2'000) return false;
  return iterations > 4'000'000 || decide(question, iterations > 60'000);
}

void StageDraft::add(Action action) const { draft_.steps.push_back({name(), std::move(action)}); }

SplitLoops StageDraft::split(const std::string& loop, int64_t factor, std::string_view role) const {
  const std::string outer = fmt::format("{}.{}", loop, role);
  add(Split{loop, factor, outer, loop});
  return {outer, loop};
}

void StageDraft::rfactor(const Axis& axis, int64_t factor) const {
  add(Rfactor{name_of(axis), std::min(factor, int64_t{1} << 30), name() + ".partial"});
}

std::string StageDraft::fuse(const std::vector<std::string>& loops) const {
  std::string fused = loops.front();
  for (size_t i = 1; i < loops.size(); ++i) {
    const std::string next = loops.front() + ".fused";
    add(Fuse{fused, loops[i], next});
    fused = next;
  }
  return fused;
}

void StageDraft::reorder(const std::vector<std::vector<std::string>>& groups) const {
  Reorder reorder;
  for (const auto& group : groups) std::ranges::copy(group, std::back_inserter(reorder.loops));
  if (reorder.loops.size() > 1) add(reorder);
}

std::vector<int64_t> capped(std::vector<int64_t> options, int64_t limit) {
  for (int64_t& option : options) option = std::min(option, std::max<int64_t>(limit, 1));
  return options;
}

int64_t balanced(int64_t extent, int64_t wanted, int64_t unit, int64_t shares) {
  const int64_t units = ceil_div(extent, unit);
  const int64_t blocks = round_up(ceil_div(units, ceil_div(wanted, unit)), shares);
  return ceil_div(units, blocks) * unit;
}

}  // namespace strop
