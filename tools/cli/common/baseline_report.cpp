#include "tools/cli/common/baseline_report.h"

#include <fmt/core.h>

#include <optional>

#include "core/support/text.h"

namespace strop::cli {
namespace {

std::string failure_text(const BaselineRecord& baseline) {
  const std::string message = baseline.message.substr(0, baseline.message.find('\n'));
  return baseline.library.empty() ? message
                                  : fmt::format("{} failed ({})", baseline.library, message);
}

/// Empty if there is a baseline.
std::optional<std::string> why_none(const std::vector<BaselineRecord>& baselines) {
  if (baselines.empty()) return "no search has finished with this schedule as its best";
  if (baselines.front().ratio) return std::nullopt;
  std::vector<std::string> reasons;
  reasons.reserve(baselines.size());
  for (const BaselineRecord& baseline : baselines) reasons.push_back(failure_text(baseline));
  return join(reasons, "; ");
}

std::string ratio_text(const BaselineRecord& baseline) {
  return fmt::format("{:.2f}x ({:.2f} to {:.2f})", baseline.ratio.value(), baseline.ratio_low,
                     baseline.ratio_high);
}

/// Only if it won three rounds in four.
const char* verdict(const BaselineRecord& baseline) {
  return baseline.ratio_high < 1 ? ": the library wins" : "";
}

}  // namespace

std::vector<std::string> baseline_lines(const std::vector<BaselineRecord>& baselines) {
  if (const std::optional<std::string> reason = why_none(baselines)) {
    return {"no baseline: " + *reason};
  }
  std::vector<std::string> lines;
  lines.reserve(baselines.size());
  for (const BaselineRecord& baseline : baselines) {
    lines.push_back(baseline.ratio
                        ? fmt::format("{} the speed of {} {}{}", ratio_text(baseline),
                                      baseline.library, baseline.version, verdict(baseline))
                        : failure_text(baseline));
  }
  return lines;
}

std::string baseline_cell(const std::vector<BaselineRecord>& baselines) {
  if (const std::optional<std::string> reason = why_none(baselines)) {
    return "no baseline: " + *reason;
  }
  const BaselineRecord& fastest = baselines.front();
  return fmt::format("{} {}{}", ratio_text(fastest), fastest.library, verdict(fastest));
}

void add_baseline(std::vector<Json::Member>& members,
                  const std::vector<BaselineRecord>& baselines) {
  const std::optional<std::string> reason = why_none(baselines);
  Json baseline;
  if (!reason) {
    const BaselineRecord& fastest = baselines.front();
    baseline = Json::object({{"library", fastest.library},
                             {"version", fastest.version},
                             {"ratio", fastest.ratio},
                             {"ratio_low", fastest.ratio_low},
                             {"ratio_high", fastest.ratio_high},
                             {"rounds", fastest.rounds}});
  }
  members.emplace_back("baseline", baseline);
  members.emplace_back("baseline_note", reason);
}

}  // namespace strop::cli
