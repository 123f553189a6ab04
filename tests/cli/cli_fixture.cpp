#include "tests/cli/cli_fixture.h"

#include <sys/wait.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/support/files.h"
#include "db/sqlite.h"
#include "tools/cli/input/npy.h"

namespace strop::cli {

Outcome CliTest::shell(const std::string& script) const {
  const std::string command =
      fmt::format("cd '{}' && unset STROP_DB && PATH='{}':\"$PATH\" && ({}\n) >'{}' 2>'{}'",
                  folder_.path(), STROP_BIN_DIR, script, captured_ / "out", captured_ / "err");
  const int status = std::system(command.c_str());
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .out = read_file(captured_ / "out"),
          .err = read_file(captured_ / "err")};
}

std::string CliTest::strop(const std::string& arguments) const {
  const Outcome outcome = shell("strop " + arguments);
  EXPECT_EQ(outcome.status, 0) << "strop " << arguments << '\n' << outcome.err;
  return outcome.out;
}

nlohmann::json CliTest::strop_json(const std::string& arguments) const {
  return nlohmann::json::parse(strop(arguments + " --json"));
}

void CliTest::expect_refused(const std::string& arguments,
                             const std::vector<std::string>& parts) const {
  SCOPED_TRACE("strop " + arguments);
  const Outcome outcome = shell("strop " + arguments);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  for (const std::string& part : parts) EXPECT_THAT(outcome.err, testing::HasSubstr(part));
}

bool CliTest::exists(const std::string& name) const {
  return std::filesystem::exists(folder_ / name);
}

void CliTest::write(const std::string& name, const std::string& text) const {
  write_file(folder_ / name, text);
}

void CliTest::save(const std::string& name, std::vector<int64_t> shape,
                   const std::vector<double>& values, Type type) const {
  Array array(type, std::move(shape));
  for (size_t i = 0; i < values.size(); ++i) array.set_real(static_cast<int64_t>(i), values[i]);
  write(name, encode_npy(array));
}

std::vector<double> CliTest::load(const std::string& name) const {
  const Array array = decode_npy(read_file(folder_ / name), name);
  std::vector<double> values;
  for (int64_t i = 0; i < array.size(); ++i) values.push_back(array.real(i));
  return values;
}

void CliTest::run_sql(const std::string& sql) const {
  sqlite::Connection(folder_ / "strop.db", sqlite::Access::Existing).execute_script(sql.c_str());
}

}  // namespace strop::cli
