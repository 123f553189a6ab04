#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "ui/stored.h"

namespace strop::dashboard {

/// The ceilings of a device that hold for one workload.
struct Roof {
  double operations_per_second = 0;
  double bytes_per_second = 0;
};

/// What a dashboard shows, and what it needs from the layers that it cannot see.
struct Site {
  std::string database;
  /// The path of `strop`. All that compiles runs as one of its commands, so that no stored program
  /// or schedule can end the dashboard.
  std::string program;
  /// Those that a trial can have.
  std::vector<std::string> statuses;
  /// Of a workload and its specialized program. Empty if the device's limits were not measured.
  std::function<std::optional<Roof>(const StoredWorkload&, const Program&)> roof;
  /// Whether another compiler than this program's made a trial of that device.
  std::function<bool(const DeviceRecord&, const TrialRecord&)> is_stale;
  /// Ends the commands that are running.
  std::stop_token stop;
};

}  // namespace strop::dashboard
