// For this folder alone: how each record is selected and read back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/records.h"
#include "db/sqlite.h"

namespace strop {

/// `select` lists the columns in the order in which `read` takes them.
template <typename Record>
struct RowType {
  std::string_view select;
  Record (*read)(sqlite::Statement& row);

  /// A statement over the rows that `clauses`, such as `WHERE id = ?`, pick.
  template <typename... Values>
  sqlite::Statement query(const sqlite::Connection& connection, std::string_view clauses,
                          const Values&... values) const {
    return connection.query(std::string(select).append(" ").append(clauses), values...);
  }

  template <typename... Values>
  std::optional<Record> first(const sqlite::Connection& connection, std::string_view clauses,
                              const Values&... values) const {
    sqlite::Statement row = query(connection, clauses, values...);
    return row.step() ? std::optional(read(row)) : std::nullopt;
  }

  template <typename... Values>
  std::vector<Record> all(const sqlite::Connection& connection, std::string_view clauses,
                          const Values&... values) const {
    sqlite::Statement row = query(connection, clauses, values...);
    std::vector<Record> records;
    while (row.step()) records.push_back(read(row));
    return records;
  }
};

extern const RowType<DeviceRecord> kDevices;
extern const RowType<ProgramRecord> kPrograms;
extern const RowType<WorkloadRecord> kWorkloads;
extern const RowType<RunRecord> kRuns;
extern const RowType<CampaignRecord> kCampaigns;
extern const RowType<TrialRecord> kTrials;
extern const RowType<TrialOutline> kOutlines;
extern const RowType<BaselineRecord> kBaselines;

std::string_view to_column(RunState state);

}  // namespace strop
