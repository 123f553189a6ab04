// What `strop tune` says on standard error.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/tune/plan.h"
#include "ui/progress_line.h"

namespace strop::cli {

/// Tells how a plan's campaign is going, for as long as it lives.
class ProgressReporter {
 public:
  ProgressReporter(const Plan& plan, const Campaign& campaign);

  /// It calls this object, and has no stop flag.
  CampaignMonitor monitor(bool verbose);

 private:
  std::string state_text(const CampaignProgress& progress) const;
  void note_end(size_t index, const TuneResult& result);
  void note_about(size_t index, const std::string& text);
  bool has_several() const { return plan_.workloads.size() > 1; }

  const Plan& plan_;
  ProgressLine line_{stderr};
};

/// Prints a note if the timing of over a fifth of the trials was disturbed.
void report_noise(const std::vector<TuneResult>& results);

/// Prints an error for each workload that failed, and returns the exit status.
int report_failures(const Plan& plan, const std::vector<TuneResult>& results);

}  // namespace strop::cli
