// What can be said of a campaign's workloads before any has run. A broken one throws nothing here,
// and fails at its first visit.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "search/campaign/campaign.h"
#include "search/campaign/lanes.h"
#include "search/campaign/prospect.h"

namespace strop {

/// From their weights, and their work on a typical machine of the target's kind.
std::vector<Prospect> first_prospects(const Campaign& campaign);

/// Asks this machine for its GPUs, if a workload needs one.
std::vector<Demand> demands_of(const Campaign& campaign);

/// The same for campaigns with the same budget, workloads, weights and searches, on like devices.
std::string campaign_digest(const Campaign& campaign);

/// The workload's request, with no limit on its time.
TuneRequest timeless_request(const Campaign& campaign, size_t workload);

}  // namespace strop
