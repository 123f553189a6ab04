#include "search/campaign/director.h"

#include <algorithm>
#include <exception>
#include <limits>
#include <utility>

#include "db/error.h"
#include "db/time_stamp.h"
#include "measure/allowance.h"
#include "measure/pulse.h"
#include "search/campaign/profile.h"

namespace strop {
namespace {

/// Each lane holds a model and workers. The cores of a larger machine go to their compilers.
constexpr int kDefaultJobs = 16;

/// Throws again what no workload is to blame for.
std::string cause_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const DatabaseError&) {
    throw;
  } catch (const std::exception& failure) {
    return failure.what();
  }
}

}  // namespace

Director::Director(const Campaign& campaign, const std::string& database_path,
                   const CampaignMonitor& monitor)
    : campaign_(campaign),
      database_path_(database_path),
      monitor_(monitor),
      database_(Database::open(database_path)),
      ledger_(campaign, database_),
      allocator_(first_prospects(campaign), demands_of(campaign), host_allowance(),
                 campaign.jobs.value_or(kDefaultJobs), ledger_.spent_seconds() + seconds_left()),
      notes_(campaign.workloads.size()) {}

CampaignResult Director::run() {
  if (const std::optional<double> spent = ledger_.earlier_seconds()) {
    tell(monitor_.resumed, *spent);
    recall_runs();
  }
  while (!stopped() && !is_overdue()) {
    const std::optional<Round> round = allocator_.next(seconds_left());
    if (!round) break;
    hold(*round);
  }
  keep_only({});
  if (!stopped() && is_overdue()) end_the_rest();

  CampaignResult outcome{.interrupted = allocator_.retired() < notes_.size()};
  for (size_t workload = 0; workload < notes_.size(); ++workload) {
    outcome.workloads.push_back(result(workload));
  }
  if (!outcome.interrupted) ledger_.finish();
  return outcome;
}

void Director::recall_runs() {
  for (size_t workload = 0; workload < notes_.size(); ++workload) {
    const TuneResult earlier = ledger_.result(workload);
    const TuneProgress& done = earlier.progress;
    if (done.best_seconds && done.trials > 0) {
      allocator_.report(workload,
                        {.seconds = done.elapsed_seconds, .best_seconds = done.best_seconds});
    }
    if (earlier.end != TuneEnd::Interrupted) allocator_.retire(workload);
  }
}

void Director::hold(const Round& round) {
  keep_only(round.lanes);
  for (const Lane& lane : round.lanes) {
    if (std::ranges::find(visits_, lane, &Visit::lane) != visits_.end()) continue;
    try {
      start_visit(lane);
    } catch (const std::exception&) {
      fail(lane.workload, cause_of(std::current_exception()));
    }
  }

  task_ = round.task;
  std::vector<Visits::iterator> busy;
  for (auto visit = visits_.begin(); visit != visits_.end(); ++visit) {
    if (round.task == Task::Search) {
      visit->give(Visit::Continue{round.seconds});
    } else {
      visit->give(Visit::Close{notes_[visit->lane().workload].end, round.seconds});
    }
    busy.push_back(visit);
  }
  take_reports(busy);
}

/// Pauses the visits that have none of these lanes.
void Director::keep_only(const std::vector<Lane>& lanes) {
  std::vector<Visits::iterator> leaving;
  for (auto visit = visits_.begin(); visit != visits_.end(); ++visit) {
    if (std::ranges::find(lanes, visit->lane()) != lanes.end()) continue;
    visit->give(Visit::Pause());
    leaving.push_back(visit);
  }
  take_reports(leaving);
}

void Director::start_visit(const Lane& lane) {
  const size_t workload = lane.workload;
  const RecordId run = ledger_.open_run(workload);
  TuneMonitor monitor;
  monitor.log = [this, workload](const auto& line) { tell(monitor_.log, workload, line); };
  monitor.notice = [this, workload](const auto& line) { tell(monitor_.notice, workload, line); };
  visits_.emplace_back(timeless_request(campaign_, workload), run, lane, database_path_,
                       std::move(monitor));
}

void Director::take_reports(const std::vector<Visits::iterator>& visits) {
  for (const auto visit : visits) {
    std::optional<Visit::Report> report;
    while (!(report = visit->await(kPulseSeconds))) pulse();
    take_report(visit, *report);
  }
}

void Director::take_report(Visits::iterator visit, const Visit::Report& report) {
  const size_t workload = visit->lane().workload;
  Notes& notes = notes_[workload];
  if (report.slice) allocator_.report(workload, *report.slice);
  notes.end = report.end.value_or(notes.end);
  if (!report.result && !report.error) return;

  const TuneProgress done = report.result ? report.result->progress : visit->progress();
  trials_of_past_visits_ += done.trials;
  notes.noisy_trials += done.noisy_trials;
  visits_.erase(visit);
  if (report.error) {
    fail(workload, cause_of(report.error));
  } else if (report.result->end == TuneEnd::Failed) {
    fail(workload, report.result->cause);
  } else if (report.result->end != TuneEnd::Interrupted) {
    retire(workload);
  }
}

/// Those that have a winner go without their closing.
void Director::end_the_rest() {
  for (size_t workload = 0; workload < notes_.size(); ++workload) {
    const TuneResult so_far = result(workload);
    if (so_far.end != TuneEnd::Interrupted) continue;
    if (so_far.best) {
      ledger_.end_run(workload, notes_[workload].end);
      retire(workload);
    } else {
      fail(workload, "the deadline came first");
    }
  }
}

void Director::fail(size_t workload, const std::string& cause) {
  notes_[workload].failure = cause;
  ledger_.end_run(workload, TuneEnd::Failed);
  retire(workload);
}

void Director::retire(size_t workload) {
  allocator_.retire(workload);
  tell(monitor_.finished, workload, result(workload));
}

/// A search may overrun until a candidate has worked, and so may a closing, unless it is overdue.
void Director::pulse() {
  const bool out_of_time = task_ == Task::Search && seconds_left() == 0;
  for (Visit& visit : visits_) {
    if (stopped() || is_overdue() || (out_of_time && visit.progress().best_seconds))
      visit.cut_short();
  }
  ledger_.keep_alive();
  tell(monitor_.progress, progress());
}

TuneResult Director::result(size_t workload) const {
  TuneResult result = ledger_.result(workload);
  const Notes& notes = notes_[workload];
  result.progress.noisy_trials = notes.noisy_trials;
  if (notes.failure) {
    result.end = TuneEnd::Failed;
    result.cause = *notes.failure;
  }
  return result;
}

CampaignProgress Director::progress() const {
  CampaignProgress now{.closing = task_ == Task::Close,
                       .finished = allocator_.retired(),
                       .trials = trials_of_past_visits_,
                       .elapsed_seconds = ledger_.elapsed_seconds(),
                       .seconds_left = strop::seconds_left(campaign_, ledger_.spent_seconds())};
  for (const Visit& visit : visits_) {
    now.at_work.push_back({visit.lane().workload, visit.progress()});
    now.trials += now.at_work.back().progress.trials;
  }
  return now;
}

/// A job that waited in a queue until after its deadline has the overtime too.
bool Director::is_overdue() const {
  return campaign_.deadline && std::min(time_stamp() - *campaign_.deadline,
                                        ledger_.elapsed_seconds()) >= campaign_.overtime_seconds;
}

double Director::seconds_left() const {
  return strop::seconds_left(campaign_, ledger_.spent_seconds())
      .value_or(std::numeric_limits<double>::infinity());
}

}  // namespace strop
