#pragma once

#include <utility>

namespace strop {

/// Major and minor. Throws as `require_nvrtc` does.
std::pair<int, int> nvrtc_version();

}  // namespace strop
