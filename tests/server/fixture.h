#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "db/database.h"
#include "tests/temp_folder.h"

namespace strop {

using Headers = std::map<std::string, std::string>;

struct Reply {
  int status = 0;
  std::string body;
  Headers headers;

  nlohmann::json json() const { return nlohmann::json::parse(body); }
};

/// Asks a server that the test has started on this machine.
Reply fetch(int port, const std::string& target, const Headers& headers = {},
            const std::string& method = "GET");

/// `strop ARGUMENTS`, running in the background in a folder.
class Background {
 public:
  Background(const std::string& folder, const std::string& arguments);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  /// Waits for the pattern to appear on its standard output or error, and returns the first group.
  std::string wait_for(const std::string& pattern) const;

  int port() const { return std::stoi(wait_for("http://[^:]+:([0-9]+)/")); }

  /// Returns its exit status.
  int interrupt();

 private:
  TempFolder captured_;
  pid_t pid_ = 0;
};

/// A folder with a database of made-up trials, and the real program serving it.
class Dashboard : public testing::Test {
 protected:
  std::string path(const std::string& name = "strop.db") const { return folder_ / name; }
  const std::string& folder() const { return folder_.path(); }

  /// Made when it is first used.
  Database& database();
  void close_database() { database_.reset(); }
  void run_sql(const std::string& sql) const;

  /// A matmul of M=rows, K=64, N=64 with one run, on a device of 100 GFLOP/s and 10 GB/s.
  /// Workloads, runs and trials are each numbered from 1.
  void add_workload(int64_t rows = 64, const std::string& name = "matmul");

  /// Of the latest workload.
  void add(TrialRecord trial);
  void add_best(double seconds) { add({.status = "ok", .seconds = seconds, .incumbent = true}); }
  void add_good(double seconds) { add({.status = "ok", .seconds = seconds}); }
  void add_failure(const std::string& status, const std::string& message) {
    add({.status = status, .message = message});
  }

  /// Started when it is first used.
  Background& server();
  Reply get(const std::string& target, const Headers& headers = {});

  /// Expects a 200.
  nlohmann::json get_json(const std::string& target);

  /// Runs a script in the folder, with the program under test as `strop`. The status is its own,
  /// and the body is all that it printed.
  Reply shell(const std::string& script) const;

 private:
  TempFolder folder_;
  std::optional<Database> database_;
  std::unique_ptr<Background> server_;
  RecordId workload_ = 0;
  RecordId run_ = 0;
};

}  // namespace strop
