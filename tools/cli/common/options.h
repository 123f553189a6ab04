// Each command is a function of plain options. It writes its result to standard output and all else
// to standard error, and returns the exit status or throws an Error.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "measure/cache_state.h"
#include "tools/cli/input/size_ranges.h"
#include "tools/cli/input/values.h"

namespace strop::cli {

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitBadInput = 2;

/// The flags that mean the same to every command.
struct CommonOptions {
  std::string kernel;       ///< A file of index notation, or the name of a library op.
  std::string kernel_name;  ///< A def of that file, or a kernel of the database.
  Assignments defines;
  std::vector<Sizes> sizes;  ///< One for each `--size`, or for each bucket of its ranges.
  std::vector<SizeRanges> size_filters;  ///< Instead, for a command that selects workloads.
  std::optional<std::string> target;
  std::optional<int> threads;
  std::optional<CacheState> cache;
  std::set<std::string> constants;
  std::optional<std::string> schedule;
  std::optional<int64_t> trial;  ///< Stands for all of the above.
  std::vector<int64_t> workloads;
  std::string database = "strop.db";
  uint64_t seed = 0;
  bool json = false;
  bool verbose = false;
};

}  // namespace strop::cli
