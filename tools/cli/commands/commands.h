// Every command but `tune`, each in a file of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/common/options.h"

namespace strop::cli {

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
