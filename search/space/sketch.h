#pragma once

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "search/space/chooser.h"

namespace strop {

/// A schedule from the space that the program's structure suggests. The sizes may be symbolic.
/// Equal answers give equal steps.
Steps sketch(const Program& program, const Target& target, Chooser& chooser);

/// The sketch with every preferred option: the untuned guess. It always lowers.
Steps default_schedule(const Program& program, const Target& target);

}  // namespace strop
