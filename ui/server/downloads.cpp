#include "ui/server/downloads.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <utility>

#include "core/support/files.h"
#include "core/support/temporary_directory.h"
#include "core/support/text.h"
#include "ui/server/command.h"
#include "ui/server/report.h"
#include "ui/server/snapshot.h"

namespace strop::dashboard {
namespace {

constexpr std::chrono::hours kExportLimit(1);
constexpr size_t kLongestName = 100;

/// Empty if the parameter is absent.
std::vector<RecordId> chosen_workloads(Snapshot& snapshot, const Query& query) {
  std::vector<RecordId> ids;
  if (const std::optional<std::string> list = query.text("workloads")) {
    for (const std::string& id : split(*list, ',')) {
      ids.push_back(snapshot.workload(parse_integer("workloads", id)).record.id);
    }
  }
  return ids;
}

/// A spreadsheet runs a cell that starts like a formula, even in quotes and after blanks.
bool looks_like_a_formula(const std::string& text) {
  const size_t sign = text.find_first_of("=+-@");
  return sign != std::string::npos && sign == text.find_first_not_of(" \t\r\n");
}

std::string csv_cell(const Json& value) {
  std::optional<std::string> text = value.as_string();
  if (text && looks_like_a_formula(*text)) text->insert(0, "'");
  if (!text) text = value.is_null() ? "" : value.to_string();
  // Some spreadsheets part cells at a semicolon or a tab.
  if (text->find_first_of(",;\t\"\r\n") == std::string::npos) return *text;
  return '"' + join(split(*text, '"'), "\"\"") + '"';
}

/// How trials make a file.
struct TrialFormat {
  const char* type;
  std::string (*item)(const std::vector<Json::Member>& members);
  std::string head;
  const char* separator;
  const char* tail;
};

TrialFormat csv_format() {
  std::vector<std::string> columns;
  const StoredWorkload nothing{.stored = std::make_shared<StoredProgram>()};
  for (const auto& [name, value] : trial_members(nothing, {})) columns.push_back(name);
  const auto row = [](const std::vector<Json::Member>& members) {
    std::vector<std::string> cells;
    for (const auto& [name, value] : members) cells.push_back(csv_cell(value));
    return join(cells, ",") + "\r\n";
  };
  return {"text/csv; charset=utf-8", row, join(columns, ",") + "\r\n", "", ""};
}

TrialFormat json_format() {
  const auto object = [](const std::vector<Json::Member>& members) {
    return Json::object(members).to_string();
  };
  return {"application/json", object, "[", ",\n ", "]\n"};
}

void write_trials(Snapshot& snapshot, const std::vector<RecordId>& workloads,
                  const TrialFormat& format, const Sink& sink) {
  constexpr size_t kPieceBytes = size_t{64} << 10U;
  std::string piece = format.head;
  const char* separator = "";
  snapshot.database().for_each_trial(workloads, std::nullopt, [&](const TrialRecord& trial) {
    piece += std::exchange(separator, format.separator);
    piece += format.item(trial_members(snapshot.owner(trial.workload), trial));
    if (piece.size() >= kPieceBytes) sink(std::exchange(piece, {}));
  });
  sink(piece + format.tail);
}

Download trials_download(const Site& site, const std::string& file, const Query& query,
                         const TrialFormat& format) {
  const auto snapshot = std::make_shared<Snapshot>(site);
  std::vector<RecordId> ids = chosen_workloads(*snapshot, query);
  if (ids.empty()) {
    for (const WorkloadRecord& workload : snapshot->database().workloads()) {
      ids.push_back(workload.id);
    }
  }
  return {file, format.type, [=](const Sink& sink) { write_trials(*snapshot, ids, format, sink); }};
}

Download whole_file(std::string name, std::string type, std::string bytes) {
  return {std::move(name), std::move(type),
          [bytes = std::move(bytes)](const Sink& sink) { sink(bytes); }};
}

/// It names a folder, a file and C functions.
std::string library_name(const Query& query) {
  std::string name = query.text("name").value_or("kernels");
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, is_plain) ||
      (name[0] >= '0' && name[0] <= '9')) {
    throw bad_parameter(
        "name", fmt::format("takes 1 to {} letters, digits and underscores, with no digit first",
                            kLongestName));
  }
  return name;
}

Download library_download(const Site& site, const Query& query) {
  const std::string name = library_name(query);
  const TemporaryDirectory directory;
  std::vector<std::string> words{site.program, "export", "--db=" + site.database, "--name=" + name,
                                 "--out=" + directory.file(name)};
  Snapshot snapshot(site);
  for (const RecordId id : chosen_workloads(snapshot, query)) {
    words.push_back(fmt::format("--workload={}", id));
  }
  const std::string notes = run_command(words, kExportLimit, site.stop).err;
  if (!notes.empty()) write_file(directory.file(name + "/NOTES.txt"), notes);
  return whole_file(
      name + ".tar", "application/x-tar",
      run_command({"tar", "-cf", "-", "-C", directory.path(), name}, kExportLimit, site.stop).out);
}

}  // namespace

Download prepare_download(const Site& site, const std::string& file, const Parameters& parameters) {
  if (file == "trials.csv" || file == "trials.json") {
    return trials_download(site, file, Query(parameters, {"workloads"}),
                           file.ends_with("csv") ? csv_format() : json_format());
  }
  if (file == "library.tar") {
    return library_download(site, Query(parameters, {"workloads", "name"}));
  }
  if (file == "report.html") {
    const Query none(parameters, {});
    return whole_file(file, "text/html; charset=utf-8", report_html(site));
  }
  throw HttpError(HttpStatus::NotFound, fmt::format("there is no download `{}`", file));
}

}  // namespace strop::dashboard
