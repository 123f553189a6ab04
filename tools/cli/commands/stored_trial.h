// `--trial`, which stands for a kernel, its sizes, its target and a schedule.
#pragma once

#include "core/ir/program.h"
#include "core/support/source.h"
#include "core/target/target.h"
#include "db/records.h"
#include "tools/cli/common/options.h"

namespace strop::cli {

struct StoredTrial {
  WorkloadRecord workload;
  Target target;    ///< As it was recorded.
  Program program;  ///< With symbolic sizes, and the workload's constant inputs.
  Source schedule;
};

/// Throws InputError if the database has no such trial, or it is damaged.
StoredTrial load_trial(const CommonOptions& common);

/// The flags, with those that `--trial` stands for filled in if it is given. Throws InputError if
/// one of them is given too.
CommonOptions with_flags_of_trial(CommonOptions common);

/// The program of `--trial`, or else of KERNEL.
Program choose_program(const CommonOptions& common);

}  // namespace strop::cli
