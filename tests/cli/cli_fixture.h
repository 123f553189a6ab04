#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/ir/array.h"
#include "tests/temp_folder.h"

namespace strop::cli {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the real program as a user would: from a shell, in a folder of its own.
class CliTest : public testing::Test {
 protected:
  /// Runs a script in which `strop` is the program under test.
  Outcome shell(const std::string& script) const;

  /// Each expects `strop ARGUMENTS` to succeed, and returns what it printed.
  std::string strop(const std::string& arguments) const;
  nlohmann::json strop_json(const std::string& arguments) const;

  /// Expects exit status 2, nothing on standard output, and an error that holds all the parts.
  void expect_refused(const std::string& arguments, const std::vector<std::string>& parts) const;

  bool exists(const std::string& name) const;
  void write(const std::string& name, const std::string& text) const;

  /// Elements that `values` does not reach are 0.
  void save(const std::string& name, std::vector<int64_t> shape,
            const std::vector<double>& values = {}, Type type = Type::float32()) const;
  std::vector<double> load(const std::string& name) const;

  /// Changes the database behind the program's back.
  void run_sql(const std::string& sql) const;

 private:
  TempFolder folder_;
  TempFolder captured_;
};

}  // namespace strop::cli
