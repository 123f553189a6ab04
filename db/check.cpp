#include "db/check.h"

#include <fmt/core.h>

#include <utility>

#include "core/support/error.h"
#include "db/sqlite.h"
#include "db/table.h"

namespace strop {
namespace {

std::vector<Damage> damage_to_file(const sqlite::Connection& connection) {
  std::vector<Damage> found;
  try {
    sqlite::Statement row = connection.query("PRAGMA integrity_check");
    while (row.step()) {
      if (std::string cause = row.text(); cause != "ok") {
        found.push_back({.record = "file", .cause = std::move(cause)});
      }
    }
  } catch (const InputError& error) {
    found.push_back({.record = "file", .cause = error.what()});
  }
  return found;
}

void check_rows(const sqlite::Connection& connection, std::string_view name,
                std::vector<Damage>& found) {
  const StoredTable table(connection, name);
  table.for_each("true", [&](const Row& row) {
    if (std::optional<Damage> damage = table.damage(row)) found.push_back(*std::move(damage));
  });

  sqlite::Statement orphan = connection.query(
      fmt::format("SELECT (SELECT {1} FROM {0} WHERE rowid = broken.rowid), link.\"from\" "
                  "FROM pragma_foreign_key_check('{0}') AS broken "
                  "JOIN pragma_foreign_key_list('{0}') AS link ON link.id = broken.fkid",
                  name, table.columns().front().name));
  while (orphan.step()) {
    found.push_back(
        {table.noun(), orphan.integer(), fmt::format("its `{}` is gone", orphan.text())});
  }
}

void check_trials(const sqlite::Connection& connection, std::vector<Damage>& found) {
  for (const auto& [condition, cause] :
       {std::pair{"workload <> (SELECT workload FROM runs WHERE runs.id = run)",
                  "its run is of another workload"},
        {"status = 'ok' AND NOT coalesce(seconds > 0, false)", "it is `ok` and has no time"},
        {"status <> 'ok' AND incumbent", "it failed and is an incumbent"}}) {
    sqlite::Statement row =
        connection.query(fmt::format("SELECT id FROM trials WHERE {}", condition));
    while (row.step()) found.push_back({"trial", row.integer(), cause});
  }
}

}  // namespace

std::vector<Damage> find_damage(const Database& database) {
  const sqlite::Connection& connection = database.connection();
  const sqlite::Snapshot snapshot(connection);
  std::vector<Damage> found = damage_to_file(connection);
  if (!found.empty()) return found;
  for (const std::string_view name : kSharedTables) check_rows(connection, name, found);
  check_trials(connection, found);
  return found;
}

}  // namespace strop
