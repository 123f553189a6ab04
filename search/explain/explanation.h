// Why one trial takes the time that it does, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "db/database.h"
#include "search/model/analysis.h"

namespace strop {

struct Explanation {
  /// The time that one part of the machine would take if nothing else held it up, by the model.
  struct Cost {
    std::string resource;  ///< Such as `arithmetic`, `latency`, `L2` or `memory`.
    double share = 0;      ///< Of the model's whole time. They overlap, so they add up to more.
  };

  /// The data that one iteration of a loop touches.
  struct Tile {
    std::string loop;
    int64_t trips = 0;
    int64_t bytes = 0;
    std::string level;        ///< The nearest that holds it: `L1`, `L2`, `L3` or `memory`.
    int64_t level_bytes = 0;  ///< 0 for memory.
  };

  /// What the compiler made of the registers.
  struct Spills {
    int64_t bytes = 0;  ///< That the code's spill instructions store, each counted once.
    /// The spills and reloads in innermost loops. Known for a processor alone.
    std::optional<int64_t> inner_instructions;
  };

  TrialRecord trial;
  std::optional<double> roofline_seconds;  ///< Absent for a GPU.
  std::optional<double> roofline_share;    ///< Absent for a failed trial too.
  std::vector<Cost> costs;                 ///< The largest first: that one bounds the trial.
  std::vector<Tile> tiles;                 ///< The loops round the busiest code, outermost first.
  std::vector<LaunchShape> launches;       ///< Empty for a processor.
  std::optional<Spills> spills;            ///< Absent if no compiler here can tell.
  std::vector<std::string> added_steps;    ///< Which the default schedule lacks, as text.
  std::vector<std::string> removed_steps;  ///< Which only the default schedule has.
};

/// Lowers and compiles the trial's schedule for the recorded device, which need not be here, and
/// runs nothing. Throws InputError if there is no such trial, or it is damaged or does not lower.
Explanation explain_trial(const Database& database, RecordId trial);

}  // namespace strop
