#include "search/space/chain.h"

#include <algorithm>
#include <ranges>

#include "search/space/access.h"

namespace strop {
namespace {

/// The dimension that the load moves through as the reader's axis advances, give or take a window.
std::optional<size_t> moved_dimension(const Read& read, size_t axis) {
  constexpr int64_t kWidestWindow = 16;
  const Var var = read.stage->axes[axis].var;
  for (size_t d = 0; d < read.load->indices.size(); ++d) {
    const Index& subscript = read.load->indices[d];
    const auto is_near = [&](const Axis& other) {
      return other.var == var || !subscript.uses(other.var) ||
             (subscript.stride(other.var) && read.stage->reduction &&
              is_window(*read.stage, other) &&
              (!has_constant_extent(other) || estimate(other.extent) <= kWidestWindow));
    };
    if (subscript.stride(var).value_or(0) > 0 &&
        std::ranges::all_of(all_axes(*read.stage), is_near)) {
      return d;
    }
  }
  return std::nullopt;
}

/// Of the stage that has these reads. Empty if one is outside the chain.
Followers find_followers(const std::vector<Read>& reads, const Chain& chain) {
  const auto is_inside = [&](const Read& read) { return chain.followers.contains(read.stage); };
  Followers followers;
  if (reads.empty() || !std::ranges::all_of(reads, is_inside)) return followers;
  for (const size_t axis : chain.axes) {
    const auto moved = [&](const Read& read) {
      return moved_dimension(read, chain.followers.at(read.stage).at(axis));
    };
    const std::optional<size_t> first = moved(reads.front());
    if (first &&
        std::ranges::all_of(reads, [&](const Read& read) { return moved(read) == first; })) {
      followers[axis] = *first;
    }
  }
  return followers;
}

}  // namespace

Chain find_chain(const Program& program, const Stage& host,
                 const std::vector<const Stage*>& candidates) {
  Chain chain;
  // The last axis is for vectors.
  for (size_t axis = 0; axis + 1 < host.axes.size(); ++axis) {
    if (host.axes[axis].extent == 1) continue;
    chain.axes.push_back(axis);
    chain.followers[&host][axis] = axis;
  }
  const Readers readers(program);
  for (const Stage* stage : std::views::reverse(candidates)) {
    if (stage->effect || program.has_output(*stage) || readers.need_all_of(*stage)) continue;
    const Followers followers = find_followers(readers.of(*stage), chain);
    if (followers.empty()) continue;
    std::erase_if(chain.axes, [&](size_t axis) { return !followers.contains(axis); });
    chain.members.insert(chain.members.begin(), stage);
    chain.followers[stage] = followers;
  }
  return chain;
}

}  // namespace strop
