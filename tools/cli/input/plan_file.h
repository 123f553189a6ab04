// What a plan file says, with the place of each part. No kernel or device is looked at here.
#pragma once

#include <ctime>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/support/source.h"
#include "tools/cli/input/problems.h"
#include "tools/cli/input/values.h"

namespace strop::cli {

template <typename Value>
struct Located {
  Value value{};
  Span span;  ///< Empty if the file does not give it.
};

/// Where and how a kernel will run.
struct Conditions {
  std::optional<Located<std::string>> target;
  std::optional<int> threads;
  std::optional<Located<std::string>> cache;
};

/// One object of `sizes`.
struct SizeGrid {
  Span span;
  std::map<std::string, Span> names;
  std::vector<Sizes> shapes{Sizes{}};  ///< Every combination. The last size varies fastest.
};

struct PlanEntry {
  Located<std::string> kernel;
  Located<std::string> name;
  Located<Assignments> defines;
  Located<Assignments> inputs;
  Located<std::set<std::string>> constants;
  std::vector<SizeGrid> sizes;  ///< At least one.
  double weight = 1;            ///< Of each shape.
  Conditions conditions;
};

struct PlanFile {
  std::optional<double> seconds;
  std::optional<Located<std::time_t>> until;
  Conditions defaults;
  std::vector<PlanEntry> entries;  ///< Without those that have a problem.
};

/// Reads the source of `problems`, and adds to them all that is wrong with its keys and values.
/// Throws SourceError if it is not JSON.
PlanFile read_plan_file(Problems& problems, std::time_t now);

}  // namespace strop::cli
