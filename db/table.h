// For this folder alone: rows as they are stored, for code that must not miss a column.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/records.h"
#include "db/sqlite.h"

namespace strop {

/// The tables whose records go from one file to another. Each refers only to itself and to those
/// before it.
inline constexpr std::array<std::string_view, 6> kSharedTables{"devices", "programs", "workloads",
                                                               "runs",    "trials",   "baselines"};

/// By column.
using Row = std::map<std::string, sqlite::Value, std::less<>>;

struct Column {
  enum class Kind : uint8_t { Integer, Real, Text, Json };

  std::string name;
  Kind kind = Kind::Text;
  bool required = false;
};

/// A table as its file describes it.
class StoredTable {
 public:
  StoredTable(const sqlite::Connection& connection, std::string_view name);

  /// What a row is called: `trial`.
  std::string noun() const { return name_.substr(0, name_.size() - 1); }
  const std::vector<Column>& columns() const { return columns_; }

  /// Visits the rows that meet the condition, oldest first and one at a time.
  void for_each(std::string_view condition, const std::function<void(Row&)>& visitor) const;

  /// With a null `id`, the row gets the next one, which is returned.
  RecordId insert(const Row& row) const;

  /// Writes the columns that `changes` has.
  void update(RecordId id, const Row& changes) const;

  /// What the row alone shows: a value of the wrong type, or text that does not match its digest.
  std::optional<Damage> damage(const Row& row) const;

 private:
  const sqlite::Connection& connection_;
  std::string name_;
  std::vector<Column> columns_;
  std::string insertion_;
};

}  // namespace strop
