#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <limits>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "core/support/error.h"
#include "core/support/files.h"
#include "db/survey.h"
#include "measure/limits.h"
#include "measure/status.h"
#include "search/tuner/compiler_version.h"
#include "search/tuner/device.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/records.h"
#include "tools/cli/common/signals.h"
#include "ui/server/report.h"
#include "ui/server/server.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

/// Each ceiling is the speed that the roofline allows once the other is lifted.
std::optional<dashboard::Roof> roof_of(const StoredWorkload& workload, const Program& program) {
  const std::optional<Limits> limits = stored_limits(workload.device, workload.record);
  if (!limits || limits->bandwidths.empty()) return std::nullopt;
  const Limits arithmetic{.operations_per_second = limits->operations_per_second,
                          .isa = limits->isa};
  const Limits memory{.operations_per_second = std::numeric_limits<double>::infinity(),
                      .bandwidths = limits->bandwidths};
  const Work work = count_work(program);
  const auto speed = [&](double amount, const Limits& alone, double if_idle) {
    return amount > 0 ? amount / roofline_seconds(alone, program) : if_idle;
  };
  return dashboard::Roof{speed(work.operations, arithmetic, arithmetic.operations_per_second),
                         speed(work.bytes, memory, memory.bandwidths.front().bytes_per_second)};
}

/// A GPU's test asks its driver, which is too slow to repeat for each request.
bool is_stale(const DeviceRecord& device, const TrialRecord& trial) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, StaleTest> tests;
  const std::scoped_lock lock(mutex);
  return tests.try_emplace({device.name, device.target}, device).first->second(trial);
}

dashboard::Site site_of(const CommonOptions& common) {
  return {.database = common.database,
          .program = "/proc/self/exe",
          .statuses = trial_status_names(),
          .roof = roof_of,
          .is_stale = is_stale};
}

void wait_for_stop_request() {
  constexpr std::chrono::milliseconds kPollInterval(50);
  while (!StopRequest::flag()) std::this_thread::sleep_for(kPollInterval);
}

}  // namespace

int serve_command(const CommonOptions& common, const ServeOptions& options) {
  const StopRequest stop_request;
  const dashboard::Server server(site_of(common), options.host, options.port);
  if (common.json) {
    print_json(Json::object({{"url", server.url()}}));
  } else {
    fmt::print("The dashboard of {} is at {}\n", common.database, server.url());
  }
  std::fflush(stdout);
  wait_for_stop_request();
  return kExitDone;
}

int serve_beside(const CommonOptions& common, const ServeOptions& options,
                 const std::function<int()>& tune) {
  const dashboard::Server server(site_of(common), options.host, options.port);
  print_note("the dashboard is at " + server.url());
  const int status = tune();
  if (StopRequest::flag()) return status;

  const StopRequest stop_request;
  std::fflush(stdout);
  print_note("tuning is over; until Ctrl-C, the dashboard stays at " + server.url());
  wait_for_stop_request();
  return status;
}

int report_command(const CommonOptions& common, const ReportOptions& options) {
  // A server waits for a database, but a report of none is a mistake.
  if (!Survey(common.database).file_exists()) throw no_database(common);
  if (std::error_code absent; std::filesystem::equivalent(options.path, common.database, absent)) {
    throw InputError("--out {} would replace the database", options.path);
  }
  const std::string html = dashboard::report_html(site_of(common));
  write_file(options.path, html);
  if (common.json) {
    print_json(Json::object({{"path", options.path}, {"bytes", html.size()}}));
  } else {
    fmt::print("Wrote {} ({}); it opens in a browser with no server\n", options.path,
               format_bytes(std::ssize(html)));
  }
  return kExitDone;
}

}  // namespace strop::cli
