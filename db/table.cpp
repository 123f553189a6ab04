#include "db/table.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "core/support/text.h"
#include "db/json_column.h"

namespace strop {
namespace {

using JsonTest = bool (*)(const std::string& text);

template <typename Value>
bool reads_as(const std::string& text) {
  Value value;
  return from_column(text, value);
}

/// Null unless the column holds JSON.
JsonTest json_test(std::string_view column) {
  if (column == "caches" || column == "sizes" || column == "choices") {
    return reads_as<std::map<std::string, int64_t>>;
  }
  if (column == "limits") return reads_as<std::map<std::string, double>>;
  if (column == "constants") return reads_as<std::set<std::string>>;
  if (column == "samples") return reads_as<std::vector<double>>;
  return nullptr;
}

Column::Kind kind_of(std::string_view column, std::string_view type) {
  if (type == "INTEGER") return Column::Kind::Integer;
  if (type == "REAL") return Column::Kind::Real;
  return json_test(column) != nullptr ? Column::Kind::Json : Column::Kind::Text;
}

/// What is wrong with the value, or nothing.
std::string_view fault_of(const Column& column, const sqlite::Value& value) {
  if (std::holds_alternative<std::nullopt_t>(value)) return column.required ? "is missing" : "";
  const std::string* text = std::get_if<std::string>(&value);
  switch (column.kind) {
    case Column::Kind::Integer:
      return std::holds_alternative<int64_t>(value) ? "" : "is not an integer";
    case Column::Kind::Real: return text == nullptr ? "" : "is not a number";
    case Column::Kind::Text: return text != nullptr ? "" : "is not text";
    case Column::Kind::Json: break;
  }
  return text != nullptr && json_test(column.name)(*text) ? ""
                                                          : "is not the JSON that it should be";
}

std::string cause_of_damage(const std::vector<Column>& columns, const Row& row) {
  for (const Column& column : columns) {
    const std::string_view fault = fault_of(column, row.at(column.name));
    if (!fault.empty()) return fmt::format("`{}` {}", column.name, fault);
  }
  for (const auto& [text, seal] : {std::pair{"text", "digest"}, {"schedule", "schedule_digest"}}) {
    if (row.contains(text) &&
        digest(std::get<std::string>(row.at(text))) != std::get<std::string>(row.at(seal))) {
      return fmt::format("`{}` does not match its digest", text);
    }
  }
  return {};
}

}  // namespace

StoredTable::StoredTable(const sqlite::Connection& connection, std::string_view name)
    : connection_(connection), name_(name) {
  sqlite::Statement info =
      connection.query("SELECT name, type, \"notnull\" OR pk FROM pragma_table_info(?)", name);
  while (info.step()) {
    const std::string column = info.text();
    columns_.push_back({column, kind_of(column, info.text()), info.integer() != 0});
  }
  insertion_ = fmt::format("INSERT INTO {} VALUES ({})", name,
                           join(std::vector<std::string>(columns_.size(), "?")));
}

void StoredTable::for_each(std::string_view condition,
                           const std::function<void(Row&)>& visitor) const {
  sqlite::Statement rows =
      connection_.query(fmt::format("SELECT * FROM {} WHERE {} ORDER BY rowid", name_, condition));
  Row row;
  while (rows.step()) {
    for (const Column& column : columns_) row.insert_or_assign(column.name, rows.value());
    visitor(row);
  }
}

RecordId StoredTable::insert(const Row& row) const {
  sqlite::Statement statement = connection_.query(insertion_);
  for (const Column& column : columns_) statement.bind_value(row.at(column.name));
  statement.run();
  return connection_.execute("SELECT last_insert_rowid()");  // RETURNING would cost a journal.
}

void StoredTable::update(RecordId id, const Row& changes) const {
  std::vector<std::string> assignments;
  for (const auto& [column, value] : changes) assignments.push_back(column + " = ?");
  sqlite::Statement statement =
      connection_.query(fmt::format("UPDATE {} SET {} WHERE id = ?", name_, join(assignments)));
  for (const auto& [column, value] : changes) statement.bind_value(value);
  statement.bind(id);
  statement.run();
}

std::optional<Damage> StoredTable::damage(const Row& row) const {
  std::string cause = cause_of_damage(columns_, row);
  if (cause.empty()) return std::nullopt;
  const int64_t* id = std::get_if<int64_t>(&row.at(columns_.front().name));
  return Damage{noun(), id != nullptr ? *id : 0, std::move(cause)};
}

}  // namespace strop
