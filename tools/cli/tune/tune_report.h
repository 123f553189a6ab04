// What `strop tune` says of one workload, while it searches and when it is over.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "search/tuner/tuner.h"
#include "ui/json.h"

namespace strop::cli {

/// Of the best over the default schedule.
std::optional<double> speedup(const TuneProgress& progress);

/// `3.21 ms, 188 GFLOP/s, 91% of peak`, or `none yet`.
std::string best_text(const TuneRequest& request, const TuneProgress& progress);

/// `37 trials, best 3.21 ms, 188 GFLOP/s, 91% of peak, 1m12s left`.
std::string progress_text(const TuneRequest& request, const TuneProgress& progress);

/// A few lines: the best time, its rate, its gain over the default, and why the search ended.
std::string summary_text(const TuneRequest& request, const TuneResult& result);

std::vector<Json::Member> result_members(const TuneResult& result);

}  // namespace strop::cli
