#pragma once

#include <string>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/support/source.h"

namespace strop {

std::string to_string(const Step& step);

/// The line `schedule 1`, which is the format's version, then a step a line.
std::string to_string(const Steps& steps);

/// Reads that form. The first line is optional, and `#` starts a comment. Throws SourceError.
Steps parse_steps(const Source& source);

/// Like parse_steps, and also refuses a schedule that is illegal for `program`, at the step's line.
Steps parse_schedule(const Source& source, const Program& program);

}  // namespace strop
