#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "db/database.h"
#include "search/strategy/strategy.h"
#include "search/tuner/shared_history.h"
#include "search/tuner/tuner.h"

namespace strop {

/// The point that has the trial's schedule. Empty if the trial is outdated: another version of the
/// sketch made its choices, and they now lead elsewhere.
std::optional<Answers> point_of(const TrialRecord& trial, const Program& program,
                                const Target& target);

/// The request's strategy for `program`, which has its sizes, told what the database knows: the
/// best and the newest of the trials in `history`, the stale ones, and what transfers from other
/// workloads. It may propose one of the other trials again.
/// The request and the program must outlive it.
std::unique_ptr<Strategy> informed_strategy(const TuneRequest& request, const Program& program,
                                            uint64_t seed, const Database& database,
                                            const SharedHistory& history,
                                            const std::function<void(const std::string&)>& log);

}  // namespace strop
