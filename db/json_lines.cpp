#include "db/json_lines.h"

#include <algorithm>
#include <istream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "core/support/error.h"
#include "core/support/overloaded.h"
#include "core/support/text.h"
#include "db/schema.h"
#include "db/sqlite.h"
#include "db/table.h"

namespace strop {
namespace {

using Json = nlohmann::ordered_json;

// The `type` of the first line, and of the last.
constexpr const char* kHeader = "strop";
constexpr const char* kEnd = "end";

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A JSON column is one list or map of plain values.
bool is_flat_collection(const Json& json) {
  return json.is_structured() && std::ranges::all_of(json, &Json::is_primitive);
}

/// A JSON column that is damaged stays a string.
Json json_of(const Column& column, const sqlite::Value& value) {
  const auto of_text = [&](const std::string& text) {
    if (column.kind != Column::Kind::Json) return Json(text);
    Json parsed = Json::parse(text, nullptr, false);
    return is_flat_collection(parsed) ? std::move(parsed) : Json(text);
  };
  return std::visit(Overloaded{[](std::nullopt_t) { return Json(); },
                               [](int64_t integer) { return Json(integer); },
                               [](double real) { return Json(real); }, of_text},
                    value);
}

sqlite::Value value_of(const Column& column, const Json& json) {
  if (json.is_null()) return std::nullopt;
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (column.kind == Column::Kind::Json && is_flat_collection(json)) return text_of(json);
  throw InputError("`{}` cannot be this {}", column.name, json.type_name());
}

Row row_of(const StoredTable& table, const Json& object) {
  Row row;
  for (const Column& column : table.columns()) {
    const auto given = object.find(column.name);
    row.emplace(column.name, given == object.end() ? std::nullopt : value_of(column, *given));
  }
  for (const auto& member : object.items()) {
    if (member.key() != "type" && !row.contains(member.key())) {
      throw InputError("a {} has no `{}`", table.noun(), member.key());
    }
  }
  if (const std::optional<Damage> damage = table.damage(row)) throw InputError(damage->cause);
  return row;
}

/// Fills the tables of the dump's own schema, which then go through the migrations as a file would.
class Loader {
 public:
  explicit Loader(const sqlite::Connection& connection) : connection_(connection) {}

  void add(const std::string& line) {
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
      throw InputError("this is UTF-16 text: save it as UTF-8");
    }
    // Nesting is cut off where no record has any, as copying a value recurses.
    const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= 3; };
    const Json object = Json::parse(line, is_shallow, false);
    if (!object.is_object()) throw InputError("this is not one whole JSON object");
    const Json type = object.value("type", Json());
    if (!transaction_) {
      begin(version_in_header(object));
    } else if (type == kHeader) {
      throw InputError("a second dump starts here: give each a file of its own");
    } else if (has_ended_) {
      throw InputError("this follows the `{}` line, which must be the last", kEnd);
    } else if (type == kEnd) {
      end(object);
    } else {
      add_record(table_of(type), object);
    }
  }

  void finish(const std::string& name) {
    if (!transaction_) throw InputError("{} is empty", name);
    if (!has_ended_) throw InputError("{} is cut short: it has no `{}` line", name, kEnd);
    transaction_->commit();
    upgrade_schema(connection_);
  }

 private:
  static int64_t version_in_header(const Json& object) {
    const Json version = object.value("schema", Json());
    if (object.value("type", Json()) != kHeader || !version.is_number_unsigned() || version < 1) {
      throw InputError("this is not the first line that `strop db dump` writes");
    }
    if (version > latest_schema_version()) {
      throw InputError(
          "it is from a newer Strop: its schema is version {}, and this Strop reads up to "
          "version {}",
          text_of(version), latest_schema_version());
    }
    return version.get<int64_t>();
  }

  void begin(int64_t version) {
    const sqlite::Connection empty("in memory", sqlite::Access::Memory);
    upgrade_schema(empty, version);
    connection_.copy_from(empty);
    connection_.use_large_cache();
    for (const std::string_view name : kSharedTables) {
      const StoredTable table(connection_, name);
      if (!table.columns().empty()) tables_.push_back(table);
    }
    transaction_.emplace(connection_);
  }

  void end(const Json& object) {
    const Json expected = object.value("records", Json(records_));
    if (expected != records_) {
      throw InputError(
          "the dump had {} records, and {} are here; if you changed that on purpose, remove "
          "`records` from this line",
          text_of(expected), records_);
    }
    has_ended_ = true;
  }

  const StoredTable& table_of(const Json& type) const {
    std::vector<std::string> nouns;
    for (const StoredTable& table : tables_) {
      if (type == table.noun()) return table;
      nouns.push_back(table.noun());
    }
    throw InputError("`type` is {}; the types are {}", text_of(type), quoted_list(nouns));
  }

  void add_record(const StoredTable& table, const Json& object) {
    try {
      table.insert(row_of(table, object));
      ++records_;
    } catch (const sqlite::Violation& violation) {
      throw InputError("this {} {}", table.noun(),
                       violation.is_of_reference ? "refers to a record that no earlier line has"
                                                 : "repeats an earlier line's");
    }
  }

  const sqlite::Connection& connection_;
  std::optional<sqlite::Transaction> transaction_;  ///< From the first line on.
  std::vector<StoredTable> tables_;
  int64_t records_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void write_json_lines(const Database& database,
                      const std::function<void(const std::string&)>& write) {
  const sqlite::Connection& connection = database.connection();
  const sqlite::Snapshot snapshot(connection);
  write(text_of({{"type", kHeader}, {"schema", schema_version(connection)}}));
  int64_t records = 0;
  for (const std::string_view name : kSharedTables) {
    const StoredTable table(connection, name);
    table.for_each("true", [&](const Row& row) {
      Json object{{"type", table.noun()}};
      for (const Column& column : table.columns()) {
        object[column.name] = json_of(column, row.at(column.name));
      }
      write(text_of(object));
      ++records;
    });
  }
  write(text_of({{"type", kEnd}, {"records", records}}));
}

Database read_json_lines(std::istream& text, const std::string& name) {
  Database database = Database::temporary();
  Loader loader(database.connection());
  int64_t number = 0;
  for (std::string line; std::getline(text, line);) {
    ++number;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      loader.add(line);
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", name, number, error.what());
    }
  }
  if (text.bad()) throw InputError("cannot read {}", name);
  loader.finish(name);
  return database;
}

}  // namespace strop
