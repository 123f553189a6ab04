// What `strop tune` says, while it searches and when it is over.
#pragma once

#include <string>

#include "search/tuner/tuner.h"
#include "ui/json.h"

namespace strop::cli {

/// `37 trials, best 3.21 ms, 188 GFLOP/s, 91% of peak, 1m12s left`.
std::string progress_text(const TuneRequest& request, const TuneProgress& progress);

/// A few lines: the best time, its rate, its gain over the default, and why the search ended.
std::string summary_text(const TuneRequest& request, const TuneResult& result);

Json summary_json(const TuneRequest& request, const TuneResult& result);

}  // namespace strop::cli
