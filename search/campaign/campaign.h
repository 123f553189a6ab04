// Spends one budget on many workloads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "search/tuner/tuner.h"

namespace strop {

struct WeightedRequest {
  TuneRequest request;   ///< Of its budget, only the trials count. The time is the campaign's.
  double weight = 1;     ///< How often it is called, beside the others. Positive.
  bool any_gpu = false;  ///< Whether it may go to any GPU that is just like its target's.
};

/// It ends at the earlier of its two limits, or sooner if every search has ended by itself.
struct Campaign {
  std::vector<WeightedRequest> workloads;  ///< No two are the same workload.
  std::optional<double> seconds;           ///< Wall time, over all the calls that it takes.
  std::optional<double> deadline;          ///< In seconds from the Unix epoch.
  std::optional<int> jobs;                 ///< The most workloads that are searched at once.
  /// How long first results and closings may go on past the deadline.
  double overtime_seconds = 60;
};

struct CampaignProgress {
  struct Workload {
    size_t index = 0;       ///< Among the campaign's.
    TuneProgress progress;  ///< Since it last got its lane.
  };

  std::vector<Workload> at_work;
  bool closing = false;  ///< Whether those are in their final rematch.
  size_t finished = 0;   ///< Workloads that will get no more time.
  int64_t trials = 0;    ///< Of this call, in all the workloads.
  double elapsed_seconds = 0;
  std::optional<double> seconds_left;
};

/// Each part may be left empty. The functions are called one at a time, though not all on the
/// caller's thread. A `size_t` is the index of a workload.
struct CampaignMonitor {
  const std::atomic<bool>* stop = nullptr;                  ///< A signal handler may set it.
  std::function<void(double spent_seconds)> resumed;        ///< First, if it goes on from a call.
  std::function<void(const CampaignProgress&)> progress;    ///< Many times a second.
  std::function<void(size_t, const TuneResult&)> finished;  ///< As soon as one closes or fails.
  std::function<void(size_t, const std::string&)> log;      ///< One line for each decision.
  std::function<void(size_t, const std::string&)> notice;   ///< As a TuneMonitor's.
};

struct CampaignResult {
  bool interrupted = false;  ///< The same campaign goes on with the rest of the budget.
  /// In the campaign's order. Their trials and seconds are all that the campaign has given them,
  /// in earlier calls too. One that threw has Failed, with the message as its cause. One that was
  /// never reached is Interrupted, and its `workload` is 0.
  std::vector<TuneResult> workloads;
};

/// The part of the time that each workload can expect before anything is measured, by its weight
/// and its work. They sum to 1.
std::vector<double> starting_shares(const Campaign& campaign);

/// Gives each workload a short visit, then time wherever the weighted gain is expected to be
/// largest, and last its closing. A workload is one run in the database at that path, which is
/// created if need be. If the same campaign was cut short there, this goes on with it.
/// Throws only what is no workload's fault, such as a failure of the database. But a lone workload
/// with no deadline is left to `tune`.
CampaignResult run_campaign(const Campaign& campaign, const std::string& database_path,
                            const CampaignMonitor& monitor = {});

}  // namespace strop
