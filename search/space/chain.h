#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "core/ir/program.h"

namespace strop {

/// For each axis of the host that bands can cut, by position, the axis of a stage that follows it.
using Followers = std::map<size_t, size_t>;

/// The stages that need only a band of their results for a band of the host's.
struct Chain {
  std::vector<const Stage*> members;
  std::map<const Stage*, Followers> followers;  ///< The host's too.
  std::vector<size_t> axes;                     ///< Those that all of them follow.
};

/// The host and those of `candidates` that follow some of its axes.
Chain find_chain(const Program& program, const Stage& host,
                 const std::vector<const Stage*>& candidates);

}  // namespace strop
