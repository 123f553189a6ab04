#pragma once

#include "core/schedule/domain.h"

namespace strop {

/// Whether the window is provably that range, no more and no less.
inline bool spans(const Window& window, const Range& range, const Facts& facts) {
  const auto equal = [&](const Index& a, const Index& b) {
    return facts.simplify(a) == facts.simplify(b) || facts.simplify(a - b) == 0;
  };
  return equal(window.origin, range.low) && equal(window.extent, range.high - range.low + 1);
}

}  // namespace strop
