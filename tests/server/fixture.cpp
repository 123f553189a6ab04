#include "tests/server/fixture.h"

#include <httplib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <regex>
#include <thread>

#include "core/ir/serialize.h"
#include "core/support/files.h"
#include "core/target/target.h"
#include "db/sqlite.h"
#include "tests/kernels.h"

namespace strop {
namespace {

std::string in_folder(const std::string& folder, const std::string& script) {
  return fmt::format("cd '{}' && unset STROP_DB && PATH='{}':\"$PATH\" && {}", folder,
                     STROP_BIN_DIR, script);
}

}  // namespace

Reply fetch(int port, const std::string& target, const Headers& headers,
            const std::string& method) {
  httplib::Client client("127.0.0.1", port);
  client.set_url_encode(false);
  client.set_read_timeout(std::chrono::minutes(2));
  const httplib::Result result = client.send(
      httplib::Request{.method = method, .path = target, .headers{headers.begin(), headers.end()}});
  if (!result) throw Error("no answer for {}: {}", target, to_string(result.error()));
  return {result->status, result->body, {result->headers.begin(), result->headers.end()}};
}

Background::Background(const std::string& folder, const std::string& arguments) {
  write_file(captured_ / "output", "");
  const std::string script =
      in_folder(folder, fmt::format("exec strop {} >>'{}' 2>&1", arguments, captured_ / "output"));
  pid_ = fork();
  if (pid_ < 0) throw Error("cannot start strop {}", arguments);
  if (pid_ == 0) _exit(execl("/bin/sh", "sh", "-c", script.c_str(), nullptr));
}

Background::~Background() {
  if (pid_ != 0) interrupt();
}

std::string Background::wait_for(const std::string& pattern) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  const std::regex wanted(pattern);
  while (true) {
    const std::string output = read_file(captured_ / "output");
    if (std::smatch match; std::regex_search(output, match, wanted)) return match[1];
    if (output.find("error:") != std::string::npos || std::chrono::steady_clock::now() > deadline) {
      throw Error("strop did not print `{}`, but: {}", pattern, output);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

int Background::interrupt() {
  kill(pid_, SIGTERM);
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Database& Dashboard::database() {
  if (!database_) database_ = Database::open(path());
  return *database_;
}

void Dashboard::run_sql(const std::string& sql) const {
  sqlite::Connection(path(), sqlite::Access::Existing).execute_script(sql.c_str());
}

void Dashboard::add_workload(int64_t rows, const std::string& name) {
  const std::string target = parse_target("cpu", 1).name();
  const std::string source = fmt::format(
      "def {}(float(M,K) A, float(K,N) B) -> (C) {{ C(m,n) +=! A(m,k) * B(k,n) }}", name);
  const RecordId device = database().add_device(
      {.name = "Chip",
       .target = target,
       .limits = {{"threads=1 operations/s", 100e9}, {"threads=1 bytes/s footprint=4096", 10e9}}});
  const RecordId program =
      database().add_program({.name = name, .text = serialize(kernel(source)), .source = source});
  workload_ = database().add_workload({.program = program,
                                       .device = device,
                                       .sizes = {{"M", rows}, {"K", 64}, {"N", 64}},
                                       .target = target});
  run_ = database().add_run({.workload = workload_, .budget_trials = 200});
}

void Dashboard::add(TrialRecord trial) {
  trial.workload = workload_;
  trial.run = run_;
  if (trial.schedule.empty()) trial.schedule = "schedule 1\n";
  database().add_trial(trial);
}

Background& Dashboard::server() {
  if (!server_) server_ = std::make_unique<Background>(folder(), "serve --port 0");
  return *server_;
}

Reply Dashboard::get(const std::string& target, const Headers& headers) {
  return fetch(server().port(), target, headers);
}

nlohmann::json Dashboard::get_json(const std::string& target) {
  const Reply reply = get(target);
  EXPECT_EQ(reply.status, 200) << target << ": " << reply.body;
  return reply.json();
}

Reply Dashboard::shell(const std::string& script) const {
  const TempFolder captured;
  const int status = std::system(
      in_folder(folder(), fmt::format("({}) >'{}' 2>&1", script, captured / "output")).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(captured / "output")};
}

}  // namespace strop
