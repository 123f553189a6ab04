#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "db/database.h"
#include "search/campaign/allocator.h"
#include "search/campaign/campaign.h"
#include "search/campaign/ledger.h"
#include "search/campaign/visit.h"

namespace strop {

/// Holds the allocator's rounds, with a visit in each lane, and keeps the ledger meanwhile.
class Director {
 public:
  Director(const Campaign& campaign, const std::string& database_path,
           const CampaignMonitor& monitor);

  CampaignResult run();

 private:
  /// What the records do not say of a workload.
  struct Notes {
    TuneEnd end = TuneEnd::TimeSpent;  ///< Of its search, if it were to close now.
    std::optional<std::string> failure;
    int64_t noisy_trials = 0;
  };

  using Visits = std::list<Visit>;

  void recall_runs();
  void hold(const Round& round);
  void keep_only(const std::vector<Lane>& lanes);
  void start_visit(const Lane& lane);
  void take_reports(const std::vector<Visits::iterator>& visits);
  void take_report(Visits::iterator visit, const Visit::Report& report);
  void end_the_rest();
  void fail(size_t workload, const std::string& cause);
  void retire(size_t workload);
  void pulse();
  TuneResult result(size_t workload) const;
  CampaignProgress progress() const;
  bool is_overdue() const;
  double seconds_left() const;
  bool stopped() const { return monitor_.stop != nullptr && *monitor_.stop; }

  /// Calls one of the monitor's functions, from any thread.
  template <typename Function, typename... Arguments>
  void tell(const Function& function, const Arguments&... arguments) {
    const std::scoped_lock lock(monitor_mutex_);
    if (function) function(arguments...);
  }

  const Campaign& campaign_;
  const std::string& database_path_;
  const CampaignMonitor& monitor_;
  std::mutex monitor_mutex_;

  Database database_;
  Ledger ledger_;
  Allocator allocator_;
  std::vector<Notes> notes_;
  int64_t trials_of_past_visits_ = 0;
  Task task_ = Task::Search;
  Visits visits_;
};

}  // namespace strop
