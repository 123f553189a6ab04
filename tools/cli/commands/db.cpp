// `strop db merge`, `dump` and `load`.
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>

#include "core/support/error.h"
#include "db/check.h"
#include "db/json_lines.h"
#include "db/merge.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/db_source.h"
#include "tools/cli/common/output.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

Database read_source_lines(const std::string& path) {
  if (path == "-") return read_json_lines(std::cin, "standard input");
  std::ifstream text(path);
  if (!text) throw InputError("cannot read {}: {}", path, std::strerror(errno));
  return read_json_lines(text, path);
}

std::string report_text(const MergeReport& report) {
  std::string text = fmt::format("{}, {}, {}", format_count(report.workloads, "new workload"),
                                 format_count(report.trials, "new trial"),
                                 format_count(report.new_bests, "new best"));
  if (report.challengers == 0) return text;
  return fmt::format("{}; the next tune settles {} between two winners", text,
                     format_count(report.challengers, "workload"));
}

Json report_json(const std::string& source, const MergeReport& report) {
  return Json::object({{"source", source},
                       {"workloads", report.workloads},
                       {"trials", report.trials},
                       {"new_bests", report.new_bests},
                       {"challengers", report.challengers},
                       {"damaged", damage_json(report.damaged)}});
}

/// The destination is not made until a source has been read.
int merge_each(const CommonOptions& common, const std::vector<std::string>& paths,
               const std::function<Database(const std::string&)>& open) {
  std::vector<Json> reports;
  int status = kExitDone;
  for (const std::string& path : paths) {
    const Database source = open(path);
    Database destination = Database::open(common.database);
    const MergeReport report = merge(destination, source);
    note_left_out(path, report.damaged);
    if (!report.damaged.empty()) status = kExitFailed;
    reports.push_back(report_json(path, report));
    if (!common.json) fmt::print("{}: {}\n", path, report_text(report));
  }
  if (common.json) print_json(reports);
  return status;
}

}  // namespace

int db_merge_command(const CommonOptions& common, const DbOptions& options) {
  // A slip in any name stops it before it changes anything.
  std::vector<std::string> sources;
  for (const std::string& path : options.sources) {
    open_source(path);
    std::error_code missing;
    if (std::filesystem::equivalent(path, common.database, missing)) {
      print_note(fmt::format("{} is the destination, so it has nothing to add", path));
    } else {
      sources.push_back(path);
    }
  }
  return merge_each(common, sources, open_source);
}

int db_load_command(const CommonOptions& common, const DbOptions& options) {
  return merge_each(common, options.sources, read_source_lines);
}

int db_dump_command(const CommonOptions& common) {
  const Database database = open_source(common.database);
  write_json_lines(database, [](const std::string& line) { fmt::print("{}\n", line); });
  if (const std::vector<Damage> damage = find_damage(database); !damage.empty()) {
    throw Error(
        "{} is damaged, so this dump may not load: {}\n"
        "  `strop db merge` copies its sound records into a new file",
        common.database, damage_text(damage.front()));
  }
  return kExitDone;
}

}  // namespace strop::cli
