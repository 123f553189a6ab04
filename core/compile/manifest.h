#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/compile/c_api.h"

namespace strop {

/// JSON that records what a library was made from: its programs, schedules, times and devices.
std::string manifest_text(const std::vector<LibraryKernel>& kernels, const Target& target,
                          const LibraryNames& names);

/// Whether some version of Strop wrote this text. Many tools have a `manifest.json`.
bool is_manifest(std::string_view text);

}  // namespace strop
