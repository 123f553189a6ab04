#include "search/campaign/campaign.h"

#include "core/support/error.h"
#include "db/database.h"
#include "search/campaign/director.h"
#include "search/campaign/profile.h"

namespace strop {
namespace {

TuneMonitor monitor_of_one(const CampaignMonitor& monitor) {
  TuneMonitor one{.stop = monitor.stop};
  if (monitor.log) one.log = [&](const std::string& line) { monitor.log(0, line); };
  if (monitor.notice) one.notice = [&](const std::string& line) { monitor.notice(0, line); };
  if (monitor.progress) {
    one.progress = [&](const TuneProgress& now) {
      monitor.progress({.at_work = {{0, now}},
                        .trials = now.trials,
                        .elapsed_seconds = now.elapsed_seconds,
                        .seconds_left = now.seconds_left});
    };
  }
  return one;
}

CampaignResult tune_one(const Campaign& campaign, const std::string& database_path,
                        const CampaignMonitor& monitor) {
  TuneRequest request = campaign.workloads.front().request;
  request.budget.seconds = campaign.seconds;
  Database database = Database::open(database_path);
  const TuneResult result = tune(request, database, monitor_of_one(monitor));
  const bool interrupted = result.end == TuneEnd::Interrupted;
  if (!interrupted && monitor.finished) monitor.finished(0, result);
  return {.interrupted = interrupted, .workloads = {result}};
}

}  // namespace

std::vector<double> starting_shares(const Campaign& campaign) {
  return expected_shares(first_prospects(campaign));
}

CampaignResult run_campaign(const Campaign& campaign, const std::string& database_path,
                            const CampaignMonitor& monitor) {
  // A lone search knows its unfinished run by the budget, which a deadline would change each time.
  if (campaign.workloads.size() == 1 && !campaign.deadline) {
    return tune_one(campaign, database_path, monitor);
  }
  // For these names SQLite would give each visit an empty database of its own.
  if (database_path.empty() || database_path == ":memory:") {
    throw InputError("a plan or a deadline needs its database in a file, not `{}`", database_path);
  }
  return Director(campaign, database_path, monitor).run();
}

}  // namespace strop
