#include "tools/cli/tune/tune.h"

#include "db/error.h"
#include "search/campaign/campaign.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/tune/plan.h"
#include "tools/cli/tune/plan_report.h"
#include "tools/cli/tune/tune_progress.h"

namespace strop::cli {
namespace {

CampaignResult run_plan(const Plan& plan, const CommonOptions& common, const TuneOptions& options) {
  Campaign campaign = campaign_of(plan);
  campaign.jobs = options.jobs;
  ProgressReporter reporter(plan, campaign);
  CampaignMonitor monitor = reporter.monitor(common.verbose);
  monitor.stop = &StopRequest::flag();
  try {
    return run_campaign(campaign, common.database, monitor);
  } catch (const DatabaseError& error) {
    throw Error("{}\n  the earlier trials are saved, and the same command goes on from them",
                error.what());
  }
}

}  // namespace

int tune_command(const CommonOptions& common, const TuneOptions& options) {
  Plan plan = load_plan(common, options, Machine::This);
  if (options.shard) plan = shard_of(plan, options.shard->index, options.shard->count);
  for (const PlannedWorkload& workload : plan.workloads) {
    note_empty_outputs(workload.request.program, workload.request.sizes);
  }
  if (options.dry_run) {
    print_dry_run(plan, common.json);
    return kExitDone;
  }

  const StopRequest stop_request;
  const CampaignResult result = run_plan(plan, common, options);
  print_summary(plan, result.workloads, common.json);
  flush_output();
  report_noise(result.workloads);
  const int status = report_failures(plan, result.workloads);
  if (!result.interrupted) return status;
  print_note("interrupted; the same command goes on with the rest of the budget");
  return StopRequest::exit_status();
}

}  // namespace strop::cli
