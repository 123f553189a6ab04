#pragma once

#include <functional>
#include <memory>
#include <string>

#include "db/database.h"
#include "search/strategy/strategy.h"
#include "search/tuner/history.h"
#include "search/tuner/tuner.h"

namespace strop {

/// The request's strategy for `program`, which has its sizes, told what the database knows: the
/// best and the newest of the trials in `history`, and what transfers from other workloads.
/// It may propose one of the other trials again. The request and the program must outlive it.
std::unique_ptr<Strategy> informed_strategy(const TuneRequest& request, const Program& program,
                                            const Database& database, RecordId workload,
                                            const TrialHistory& history,
                                            const std::function<void(const std::string&)>& log);

}  // namespace strop
