#include "tools/cli/tune/tune_progress.h"

#include <fmt/core.h>

#include <functional>

#include "tools/cli/common/output.h"
#include "tools/cli/tune/plan_report.h"
#include "tools/cli/tune/tune_report.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

std::string failure_text(const PlannedWorkload& workload, const TuneResult& result) {
  const bool tried = result.progress.failures > 0 && !result.best;
  return fmt::format("{} {}: {}", tried ? "no candidate worked for" : "could not tune",
                     describe_planned(workload), result.cause);
}

}  // namespace

ProgressReporter::ProgressReporter(const Plan& plan, const Campaign& campaign) : plan_(plan) {
  line_.note("Tuning " + (has_several() ? describe_campaign(campaign)
                                        : describe_planned(plan.workloads.front())));
}

CampaignMonitor ProgressReporter::monitor(bool verbose) {
  CampaignMonitor monitor;
  monitor.resumed = [this](double spent) {
    line_.note("Going on with the unfinished run, after " + format_duration(spent));
  };
  monitor.progress = [this](const CampaignProgress& now) { line_.update(state_text(now)); };
  monitor.notice = std::bind_front(&ProgressReporter::note_about, this);
  if (verbose) monitor.log = monitor.notice;
  if (has_several()) monitor.finished = std::bind_front(&ProgressReporter::note_end, this);
  return monitor;
}

std::string ProgressReporter::state_text(const CampaignProgress& progress) const {
  if (!has_several() && !progress.at_work.empty()) {
    TuneProgress lone = progress.at_work.front().progress;
    lone.seconds_left = progress.seconds_left;
    return progress_text(plan_.workloads.front().request, lone);
  }
  std::string text = fmt::format("{} of {} done, {}", progress.finished, plan_.workloads.size(),
                                 format_count(progress.trials, "trial"));
  if (progress.seconds_left) text += ", " + format_duration(*progress.seconds_left) + " left";
  if (progress.at_work.empty()) return text;

  const auto& [index, first] = progress.at_work.front();
  const TuneRequest& request = plan_.workloads.at(index).request;
  text += fmt::format("; {} {}", progress.closing ? "closing" : "at",
                      describe_shape(request.program, request.sizes));
  if (first.best_seconds) text += " (" + format_seconds(*first.best_seconds) + ")";
  if (progress.at_work.size() > 1) text += fmt::format(" and {} more", progress.at_work.size() - 1);
  return text;
}

void ProgressReporter::note_end(size_t index, const TuneResult& result) {
  const PlannedWorkload& workload = plan_.workloads.at(index);
  if (result.end == TuneEnd::Failed) {
    line_.note("Failed: " + failure_text(workload, result));
  } else {
    note_about(index, fmt::format("best {}; {}", best_text(workload.request, result.progress),
                                  to_string(result.end)));
  }
}

void ProgressReporter::note_about(size_t index, const std::string& text) {
  line_.note(has_several() ? describe_planned(plan_.workloads.at(index)) + ": " + text : text);
}

void report_noise(const std::vector<TuneResult>& results) {
  int64_t trials = 0;
  int64_t noisy = 0;
  for (const TuneResult& result : results) {
    trials += result.progress.trials;
    noisy += result.progress.noisy_trials;
  }
  if (5 * noisy <= trials) return;
  print_note("the machine was busy or throttled during " + format_count(noisy, "trial"));
}

int report_failures(const Plan& plan, const std::vector<TuneResult>& results) {
  int status = kExitDone;
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].end != TuneEnd::Failed) continue;
    fmt::print(stderr, "strop: error: {}\n", failure_text(plan.workloads[i], results[i]));
    status = kExitFailed;
  }
  return status;
}

}  // namespace strop::cli
