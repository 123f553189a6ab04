// Each command is a function of plain options, in a file of its own. It writes its result to
// standard output and all else to standard error, and returns the exit status or throws an Error.
#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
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

struct RunOptions {
  Assignments inputs;
  Assignments outputs;
};

struct ShowOptions {
  std::string stage = "schedule";
};

struct VerifyOptions {
  std::optional<uint64_t> schedules;
  Assignments inputs;
};

struct ServeOptions {
  std::string host = "127.0.0.1";
  int port = 8080;
};

struct ReportOptions {
  std::string path = "report.html";
};

struct TuneOptions {
  std::optional<double> seconds;  ///< For all the workloads together.
  std::optional<std::time_t> until;
  std::optional<int64_t> trials;  ///< For each workload.
  std::optional<int> jobs;
  std::optional<Shard> shard;
  bool dry_run = false;
  std::optional<std::string> strategy;
  Assignments inputs;
};

struct SlurmOptions {
  std::optional<std::vector<std::string>> sbatch;  ///< Absent without `--slurm`.
  std::optional<size_t> jobs;
  std::vector<std::string> arguments;  ///< Those of `strop tune` that say what to tune, and how.
};

struct DbOptions {
  std::vector<std::string> sources;
};

struct LogOptions {
  std::optional<int64_t> limit;
};

struct ExportOptions {
  std::string directory = "dist";
  std::optional<std::string> name;
  std::optional<std::string> manifest;  ///< What to build again, in the place of the database.
};

int check_command(const CommonOptions& common);
int run_command(const CommonOptions& common, const RunOptions& options);
int show_command(const CommonOptions& given, const ShowOptions& options);
int verify_command(const CommonOptions& given, const VerifyOptions& options);
int tune_command(const CommonOptions& common, const TuneOptions& options);
int slurm_command(const CommonOptions& common, const TuneOptions& tune,
                  const SlurmOptions& options);
int best_command(const CommonOptions& common);
int log_command(const CommonOptions& common, const LogOptions& options);
int explain_command(const CommonOptions& common);
int export_command(const CommonOptions& common, const ExportOptions& options);
int serve_command(const CommonOptions& common, const ServeOptions& options);
/// Serves while `tune` runs, and after it until Ctrl-C. Returns what `tune` did.
int serve_beside(const CommonOptions& common, const ServeOptions& options,
                 const std::function<int()>& tune);
int report_command(const CommonOptions& common, const ReportOptions& options);
int db_merge_command(const CommonOptions& common, const DbOptions& options);
int db_check_command(const CommonOptions& common);
int db_dump_command(const CommonOptions& common);
int db_load_command(const CommonOptions& common, const DbOptions& options);
int devices_command(const CommonOptions& common);
int ops_command(const CommonOptions& common);

}  // namespace strop::cli
