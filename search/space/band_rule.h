#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/space/draft.h"

namespace strop {

/// Stages that run on one band of a host's result at a time, so that what they pass to each other
/// stays in cache: attention's scores for some queries, or some padded lines of an image.
struct Band {
  std::vector<const Stage*> members;  ///< Producers first.
  std::string loop;                   ///< The host's loop over the bands.
  bool parallel = false;

  /// The program with the extents of one band. Its stages take any rule, as if they were at the
  /// top.
  Program program;
};

/// Offers to cut the host into bands, and writes that loop. Empty if it is declined, or if all the
/// `candidates` that could join are `absorbed` by the host's own rule anyway.
std::optional<Band> draft_band(Draft& draft, const Stage& host,
                               const std::vector<const Stage*>& candidates,
                               const std::vector<const Stage*>& absorbed);

}  // namespace strop
