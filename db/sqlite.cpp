#include "db/sqlite.h"

#include <sqlite3.h>

#include <system_error>
#include <utility>

#include "core/support/error.h"

namespace strop::sqlite {
namespace {

constexpr int kBusyTimeoutMs = 60'000;
constexpr int kRetryMs = 5;

/// Every path goes to SQLite as a URI with a folder in it, so that no name of a file can be
/// mistaken for a URI or for `:memory:`.
std::string uri_of(const std::string& path, Access access) {
  if (access == Access::Temporary) return "";
  std::string uri = path.starts_with('/') ? "file://" : "file:./";
  for (const char letter : path) {
    const bool special = letter == '%' || letter == '?' || letter == '#';
    uri += special ? fmt::format("%{:02X}", static_cast<int>(letter)) : std::string(1, letter);
  }
  if (access == Access::Memory) return uri + "?mode=memory";
  return access == Access::Frozen ? uri + "?immutable=1" : uri;
}

int flags_of(Access access) {
  // A reader asks for write access too: only then may it remove the log's files when it is the
  // last to leave. SQLite falls back to reading if the file is protected.
  switch (access) {
    case Access::Create:
    case Access::Temporary:
    case Access::Memory: return SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    case Access::Existing: return SQLITE_OPEN_READWRITE;
    case Access::ReadOnly:
    case Access::Frozen: break;
  }
  return SQLITE_OPEN_READONLY;
}

}  // namespace

Statement::Statement(const Connection& connection, std::string_view sql)
    : connection_(&connection) {
  PreparedStatements& idle = connection.idle_;
  auto found = idle.find(sql);
  if (found == idle.end()) {
    sqlite3_stmt* fresh = nullptr;
    connection.check(sqlite3_prepare_v2(connection.handle_.get(), sql.data(),
                                        static_cast<int>(sql.size()), &fresh, nullptr));
    found = idle.emplace(sql, PreparedStatements::mapped_type(fresh, sqlite3_finalize));
  }
  prepared_ = idle.extract(found);
}

Statement::~Statement() {
  if (prepared_.empty()) return;
  sqlite3_reset(handle());
  sqlite3_clear_bindings(handle());
  connection_->idle_.insert(std::move(prepared_));
}

void Statement::bind_integer(int64_t value) {
  connection_->check(sqlite3_bind_int64(handle(), ++parameter_, value));
}

void Statement::bind(double value) {
  connection_->check(sqlite3_bind_double(handle(), ++parameter_, value));
}

void Statement::bind(std::string_view value) {
  const char* text = value.empty() ? "" : value.data();  // A null pointer would bind NULL.
  connection_->check(sqlite3_bind_text64(handle(), ++parameter_, text, value.size(),
                                         SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(std::nullopt_t) {
  connection_->check(sqlite3_bind_null(handle(), ++parameter_));
}

void Statement::bind_value(const Value& value) {
  std::visit([this](const auto& held) { bind(held); }, value);
}

bool Statement::step() {
  const int status = sqlite3_step(handle());
  connection_->check(status);
  column_ = 0;
  return status == SQLITE_ROW;
}

int64_t Statement::run() {
  int64_t result = 0;
  while (step()) result = integer();
  return result;
}

int64_t Statement::integer() { return sqlite3_column_int64(handle(), column_++); }

double Statement::real() { return sqlite3_column_double(handle(), column_++); }

std::string Statement::text() {
  const unsigned char* bytes = sqlite3_column_text(handle(), column_);
  const int size = sqlite3_column_bytes(handle(), column_++);
  return {bytes, bytes + size};
}

bool Statement::skip_null() {
  const bool null = sqlite3_column_type(handle(), column_) == SQLITE_NULL;
  if (null) ++column_;
  return null;
}

std::optional<int64_t> Statement::optional_integer() {
  return skip_null() ? std::nullopt : std::optional(integer());
}

std::optional<double> Statement::optional_real() {
  return skip_null() ? std::nullopt : std::optional(real());
}

Value Statement::value() {
  if (skip_null()) return std::nullopt;
  switch (sqlite3_column_type(handle(), column_)) {
    case SQLITE_INTEGER: return integer();
    case SQLITE_FLOAT: return real();
    default: return text();
  }
}

Connection::Connection(std::string path, Access access)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(uri_of(path_, access).c_str(), &handle,
                                     flags_of(access) | SQLITE_OPEN_URI, nullptr);
  handle_.reset(handle);
  check(status);
  check(sqlite3_busy_timeout(handle, kBusyTimeoutMs));
}

void Connection::execute_script(const char* sql) const {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

void Connection::copy_from(const Connection& source) const {
  sqlite3_backup* backup = sqlite3_backup_init(handle_.get(), "main", source.handle_.get(), "main");
  if (backup == nullptr) check(sqlite3_errcode(handle_.get()));
  const int status = sqlite3_backup_step(backup, -1);
  check(sqlite3_backup_finish(backup));
  check(status);  // A busy source is no error to the call before.
}

void Connection::use_write_ahead_log() const {
  // The switch upgrades a read lock, and for that SQLite does not consult the busy timeout.
  int status = SQLITE_BUSY;
  for (int waited = 0; status == SQLITE_BUSY && waited < kBusyTimeoutMs; waited += kRetryMs) {
    if (waited > 0) sqlite3_sleep(kRetryMs);
    status = sqlite3_exec(handle_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  }
  check(status);
}

void Connection::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const std::string cause = sqlite3_errmsg(handle_.get());
  switch (status) {
    case SQLITE_NOTADB: throw InputError("{} is not a database", path_);
    case SQLITE_CORRUPT: throw InputError("the database {} is damaged: {}", path_, cause);
    case SQLITE_READONLY: throw InputError("cannot write the database {}: it is read-only", path_);
    case SQLITE_CANTOPEN:
      throw InputError("cannot open the database {}: check its folder and its permissions", path_);
    case SQLITE_FULL: throw DatabaseError("cannot write the database {}: the disk is full", path_);
    case SQLITE_IOERR: {
      const int code = sqlite3_extended_errcode(handle_.get());
      const bool reading = code == SQLITE_IOERR_READ || code == SQLITE_IOERR_SHORT_READ;
      const int error = sqlite3_system_errno(handle_.get());
      throw DatabaseError("cannot {} the database {}: {}", reading ? "read" : "write", path_,
                          error != 0 ? std::generic_category().message(error) : cause);
    }
    case SQLITE_CONSTRAINT:
      throw Violation(fmt::format("cannot write the database {}: {}", path_, cause),
                      sqlite3_extended_errcode(handle_.get()) == SQLITE_CONSTRAINT_FOREIGNKEY);
    default: throw DatabaseError("cannot use the database {}: {}", path_, cause);
  }
}

Transaction::Transaction(const Connection& connection)
    : connection_(connection), is_open_(sqlite3_get_autocommit(connection.handle_.get()) != 0) {
  if (is_open_) connection_.execute("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  // This fails only where SQLite has already rolled back, as it may on a full disk.
  if (is_open_) sqlite3_exec(connection_.handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Transaction::commit() {
  if (is_open_) connection_.execute("COMMIT");
  is_open_ = false;
}

Snapshot::Snapshot(const Connection& connection) : connection_(connection) {
  connection_.execute("BEGIN");
}

Snapshot::~Snapshot() {
  sqlite3_exec(connection_.handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace strop::sqlite
