// Which recorded schedule is a workload's best, for all that runs or exports one.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "db/database.h"

namespace strop {

/// Takes a remark for the user, about a record that is damaged or stale.
using Notify = std::function<void(std::string_view)>;

/// The latest incumbent that is not damaged, and stale only if all are. Each damaged one that it
/// passes is named in a note.
std::optional<TrialRecord> best_intact_trial(const Database& database, RecordId workload,
                                             const Notify& notify);

struct Winner {
  TrialRecord trial;
  Steps steps;
};

/// Like best_intact_trial, and also passes over a schedule that no longer suits the program.
std::optional<Winner> load_winner(const Database& database, const WorkloadRecord& workload,
                                  const Program& program, const Notify& notify);

/// Names those that are stale in a note.
void note_stale(const Database& database, const std::vector<TrialRecord>& winners,
                const Notify& notify);

/// The winner of the nearest workload that differs at most in threads, device, cache and having
/// fewer constant inputs. The target's instruction set must be from `isa_for`.
std::optional<Winner> find_winner(const Database& database, const Program& program,
                                  const Sizes& sizes, const Target& target, const Notify& notify);

/// The same for each shape that has one.
std::vector<Winner> find_winners(const Database& database, const Program& program,
                                 const Target& target, const Notify& notify);

}  // namespace strop
