#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "measure/checker.h"

namespace strop {

/// One kernel under one schedule, on one shape and target.
struct PropertyCase {
  uint64_t seed = 0;
  std::string text;  ///< The kernel, for a report.
  Sizes sizes;
  bool symbolic = false;  ///< Whether the code gets its sizes at the call.
  Target target;
  Program program;  ///< What is compiled: specialized unless `symbolic`.
  Steps steps;
  std::optional<Program> general;  ///< `program` with no size fixed. It lets the sizes shrink.
};

/// The number in an environment variable, if it is set.
uint64_t setting(const char* name, uint64_t fallback);

inline uint64_t case_count() { return setting("STROP_PROPERTY_CASES", 240); }
inline uint64_t first_seed() { return setting("STROP_PROPERTY_SEED", 0); }

/// A test runner can give each shard a core.
constexpr int kShards = 4;

/// Draws awkward sizes and a schedule for the kernel, and a processor if no target is given.
PropertyCase draw_case(const Program& program, uint64_t seed,
                       const std::optional<Target>& target = {});
PropertyCase draw_case(const std::string& notation, uint64_t seed,
                       const std::optional<Target>& target = {});

/// What `work` returns in a child process, so that a crash or a hang is a report like any other.
std::string run_isolated(const std::function<std::string()>& work);

/// Nothing, if it is ok.
std::string fault_of(const Verdict& verdict);

/// Compiles and runs a case in this process, and returns its fault or nothing.
using Trial = std::function<std::string(const PropertyCase&)>;
std::string try_on_processor(const PropertyCase& subject);

/// Runs the trial in isolation. Returns nothing if it passes, and otherwise all that it takes to
/// reproduce the fault, shrunk to the fewest steps, elements and threads that show one.
std::string find_fault(PropertyCase property_case, const Trial& trial = try_on_processor);

}  // namespace strop
