#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/codegen/gpu/emit.h"

namespace strop {

/// The object that `core/runtime/plan.h` describes. `entries` are those of the
/// function's launches.
std::string make_launch_plan(const Function& function, const Gpu& gpu,
                             const std::vector<GpuEntry>& entries, std::string_view binary,
                             std::string_view source);

}  // namespace strop
