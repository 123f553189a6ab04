#pragma once

#include "core/ir/facts.h"
#include "core/ir/function.h"
#include "core/schedule/schedule.h"
#include "core/target/target.h"

namespace strop {

/// The loops of every stage, each where the schedule puts it, over flat buffers.
/// Before: `function` has a buffer for each parameter. After: it has the local ones too.
Stmt build_nests(const Schedule& schedule, const Facts& facts, const Target& target,
                 Function& function);

}  // namespace strop
