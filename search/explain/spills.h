#pragma once

#include <optional>
#include <string>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "search/explain/explanation.h"

namespace strop {

/// Reads the comments with which LLVM marks spills, reloads and loops.
Explanation::Spills spills_in_assembly(const std::string& assembly);

/// Compiles the schedule. Empty for OpenCL, and for CUDA if NVRTC is not here.
std::optional<Explanation::Spills> count_spills(const Program& program, const Steps& steps,
                                                const Target& target);

}  // namespace strop
