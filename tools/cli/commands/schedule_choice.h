#pragma once

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "tools/cli/common/options.h"

namespace strop::cli {

/// The steps that `--schedule` names, legal for `program` at `sizes`, which may be only some.
///
/// `best` is the database's winner for these sizes and this target with the nearest thread count,
/// and the default schedule if there is none. With `--trial`, they are that trial's.
Steps choose_schedule(const Program& program, const Sizes& sizes, const Target& target,
                      const CommonOptions& common);

}  // namespace strop::cli
