// What `tune` and `best` say about vendors' libraries, from what `Database::baselines` gives.
#pragma once

#include <string>
#include <vector>

#include "db/records.h"
#include "ui/json.h"

namespace strop::cli {

/// A line for each library, the fastest first, or one that says why there is no baseline.
std::vector<std::string> baseline_lines(const std::vector<BaselineRecord>& baselines);

/// The fastest library alone, for a table.
std::string baseline_cell(const std::vector<BaselineRecord>& baselines);

/// Adds `baseline` and `baseline_note`, of which one is null.
void add_baseline(std::vector<Json::Member>& members, const std::vector<BaselineRecord>& baselines);

}  // namespace strop::cli
