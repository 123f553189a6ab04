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

struct sqlite3;
struct sqlite3_stmt;

namespace strop::sqlite {

class Connection;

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
  template <typename Value>
  void bind(const std::optional<Value>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }

  /// Moves to the next row. False if there is none.
  bool step();

  // Each reads the row's next column.
  int64_t integer();
  double real();
  std::string text();
  std::optional<int64_t> optional_integer();
  std::optional<double> optional_real();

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
  Create,    ///< Makes the file if it is missing.
  Existing,  ///< Never makes it.
  ReadOnly,  ///< Never writes to it, and so cannot fold the log in or remove it when it closes.
  Frozen,    ///< Takes no locks and writes no side files, so the file must not change meanwhile.
  Memory,    ///< There is no file, and the path is only a name.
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

  /// Runs a statement to its end, and returns the integer that it yields, or 0 if it yields none.
  template <typename... Values>
  int64_t execute(std::string_view sql, const Values&... values) const {
    Statement statement = query(sql, values...);
    int64_t result = 0;
    while (statement.step()) result = statement.integer();
    return result;
  }

  /// Runs several statements that have no parameters.
  void execute_script(const char* sql) const;

  /// Turns on write-ahead logging, under which readers and the writer never wait for each other.
  void use_write_ahead_log() const;

 private:
  friend class Statement;
  friend class Transaction;

  /// Throws unless `status` is a success.
  void check(int status) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  /// Kept for their next use, as preparing a small query takes longer than running it.
  mutable PreparedStatements idle_;
};

/// Takes the write lock at once, and rolls back unless it is committed.
class Transaction {
 public:
  explicit Transaction(const Connection& connection);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  const Connection& connection_;
  bool committed_ = false;
};

}  // namespace strop::sqlite
