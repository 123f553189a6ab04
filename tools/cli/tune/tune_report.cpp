#include "tools/cli/tune/tune_report.h"

#include <fmt/core.h>

#include <vector>

#include "core/schedule/text.h"
#include "core/support/text.h"
#include "tools/cli/common/baseline_report.h"
#include "tools/cli/common/output.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

std::string trials_text(const TuneProgress& progress) {
  const std::string trials = format_count(progress.trials, "trial");
  return progress.failures > 0 ? fmt::format("{} ({} failed)", trials, progress.failures) : trials;
}

}  // namespace

std::optional<double> speedup(const TuneProgress& progress) {
  if (!progress.best_seconds || !progress.default_seconds) return std::nullopt;
  return *progress.default_seconds / *progress.best_seconds;
}

std::string best_text(const TuneRequest& request, const TuneProgress& progress) {
  if (!progress.best_seconds) return "none yet";
  const double seconds = *progress.best_seconds;
  std::vector<std::string> parts{format_seconds(seconds),
                                 describe_rate(request.program, request.sizes, seconds)};
  if (progress.share_of_peak) {
    parts.push_back(fmt::format("{:.0f}% of peak", 100 * *progress.share_of_peak));
  }
  return join(parts);
}

std::string progress_text(const TuneRequest& request, const TuneProgress& progress) {
  std::vector<std::string> parts{trials_text(progress), "best " + best_text(request, progress)};
  if (progress.seconds_left) parts.push_back(format_duration(*progress.seconds_left) + " left");
  if (progress.trials_left) parts.push_back(format_count(*progress.trials_left, "trial") + " left");
  return join(parts);
}

std::string summary_text(const TuneRequest& request, const TuneResult& result) {
  const TuneProgress& progress = result.progress;
  std::string text = fmt::format("  best      {}\n", best_text(request, progress));
  if (const std::optional<double> gain = speedup(progress)) {
    text += fmt::format("  speed-up  {:.2f}x over the default schedule ({})\n", *gain,
                        format_seconds(progress.default_seconds.value()));
  }
  if (result.best) {
    for (const std::string& line : baseline_lines(result.baselines)) {
      text += fmt::format("  library   {}\n", line);
    }
  }
  const std::string earlier =
      progress.earlier_trials > 0 ? fmt::format(", after {} earlier", progress.earlier_trials) : "";
  return text + fmt::format("  search    {} in {}{}; {}\n", trials_text(progress),
                            format_duration(progress.elapsed_seconds), earlier,
                            to_string(result.end));
}

std::vector<Json::Member> result_members(const TuneResult& result) {
  const TuneProgress& progress = result.progress;
  std::vector<Json::Member> members{
      {"workload", result.workload != 0 ? Json(result.workload) : Json()},
      {"end", key_of(result.end)},
      {"cause", result.end == TuneEnd::Failed ? Json(result.cause) : Json()},
      {"trials", progress.trials},
      {"failures", progress.failures},
      {"earlier_trials", progress.earlier_trials},
      {"elapsed_seconds", progress.elapsed_seconds},
      {"seconds", progress.best_seconds},
      {"default_seconds", progress.default_seconds},
      {"speedup", speedup(progress)},
      {"share_of_peak", progress.share_of_peak},
      {"schedule", result.best ? Json(to_string(*result.best)) : Json()}};
  add_baseline(members, result.baselines);
  return members;
}

}  // namespace strop::cli
