// For this folder alone: SQLite's handles with owners, and its status codes as exceptions.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "db/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace strop::sqlite {

class Connection;

/// Whatever a column holds. A blob counts as text.
using Value = std::variant<std::nullopt_t, int64_t, double, std::string>;

/// A row that a constraint refuses.
struct Violation : DatabaseError {
  Violation(const std::string& message, bool of_reference)
      : DatabaseError(message), is_of_reference(of_reference) {}

  bool is_of_reference;
};

/// By their SQL.
using PreparedStatements =
    std::multimap<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>, std::less<>>;

/// A prepared statement and, after a step, its current row.
class Statement {
 public:
  Statement(const Connection& connection, std::string_view sql);
  Statement(Statement&&) = default;
  ~Statement();

  /// Gives the next parameter its value.
  void bind(std::integral auto value) { bind_integer(static_cast<int64_t>(value)); }
  void bind(double value);
  void bind(std::string_view value);
  void bind(std::nullopt_t);
  template <typename Inner>
  void bind(const std::optional<Inner>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }
  void bind_value(const Value& value);

  /// Moves to the next row. False if there is none.
  bool step();

  /// Steps to the end, and returns the integer that it yields, or 0 if it yields none.
  int64_t run();

  // Each reads the row's next column.
  int64_t integer();
  double real();
  std::string text();
  std::optional<int64_t> optional_integer();
  std::optional<double> optional_real();
  Value value();

 private:
  void bind_integer(int64_t value);
  bool skip_null();
  sqlite3_stmt* handle() const { return prepared_.mapped().get(); }

  const Connection* connection_;
  PreparedStatements::node_type prepared_;  ///< On loan from the connection.
  int parameter_ = 0;
  int column_ = 0;
};

enum class Access : uint8_t {
  Create,     ///< Makes the file if it is missing.
  Existing,   ///< Never makes it.
  ReadOnly,   ///< Never writes to it, and so cannot fold the log in or remove it when it closes.
  Frozen,     ///< Takes no locks and writes no side files, so the file must not change meanwhile.
  Memory,     ///< There is no file, and the path is only a name.
  Temporary,  ///< Likewise, but what outgrows the cache goes to a file that SQLite removes.
};

class Connection {
 public:
  Connection(std::string path, Access access);

  const std::string& path() const { return path_; }

  /// A statement with its parameters bound, before its first row.
  template <typename... Values>
  Statement query(std::string_view sql, const Values&... values) const {
    Statement statement(*this, sql);
    (statement.bind(values), ...);
    return statement;
  }

  /// As `Statement::run`.
  template <typename... Values>
  int64_t execute(std::string_view sql, const Values&... values) const {
    return query(sql, values...).run();
  }

  /// Runs several statements that have no parameters.
  void execute_script(const char* sql) const;

  /// Drops all that it holds for a copy of `source`, as of one moment.
  void copy_from(const Connection& source) const;

  /// Turns on write-ahead logging, under which readers and the writer never wait for each other.
  void use_write_ahead_log() const;

  /// Up to 64 MiB, for adding rows in bulk: their uids fall all over an index.
  void use_large_cache() const { execute("PRAGMA cache_size = -65536"); }

 private:
  friend class Snapshot;
  friend class Statement;
  friend class Transaction;

  /// Throws unless `status` is a success.
  void check(int status) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  /// Kept for their next use, as preparing a small query takes longer than running it.
  mutable PreparedStatements idle_;
};

/// Takes the write lock at once, and rolls back unless it is committed. Inside another, it leaves
/// all that to the outer one.
class Transaction {
 public:
  explicit Transaction(const Connection& connection);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  const Connection& connection_;
  bool is_open_;  ///< It began the transaction, and has not committed it.
};

/// While it lasts, every query sees the same moment. It makes no writer wait.
class Snapshot {
 public:
  explicit Snapshot(const Connection& connection);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

 private:
  const Connection& connection_;
};

}  // namespace strop::sqlite
