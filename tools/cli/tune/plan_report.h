// What `strop tune` prints on standard output. None of it asks this machine about its devices.
#pragma once

#include <vector>

#include "tools/cli/tune/plan.h"

namespace strop::cli {

/// `24 workloads for 8h00m`, or `until` a moment.
std::string describe_campaign(const Campaign& campaign);

/// `linear(activation=gelu) M=1,K=768,N=3072 on cpu:avx2, 2 threads, constant W`.
std::string describe_planned(const PlannedWorkload& workload);

/// The workloads, with their weights and their starting shares of the time.
void print_dry_run(const Plan& plan, bool json);

/// Takes a result for each workload. A lone kernel gets a few lines, and anything more a table.
void print_summary(const Plan& plan, const std::vector<TuneResult>& results, bool json);

}  // namespace strop::cli
