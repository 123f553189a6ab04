// What keeps a step from a stage, for the legality checks and for a search that wants to know
// first.
#pragma once

#include <optional>
#include <string>

#include "core/ir/program.h"

namespace strop {

/// Why all of the stage's results must be stored at once, neither inlined nor computed in parts.
std::optional<std::string> need_to_stay_whole(const Program& program, const Stage& stage);

/// Why an effect's statements cannot run in lockstep for several values of an independent axis.
std::optional<std::string> obstacle_to_lanes(const Program& program, const Stage& stage, Var axis);

}  // namespace strop
