#include <filesystem>

#include "core/support/files.h"
#include "db/survey.h"
#include "tests/server/fixture.h"
#include "ui/server/server.h"

namespace strop {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

json data_of(const std::string& report) {
  constexpr std::string_view kOpening = R"(<script type="application/json" id="report">)";
  const size_t start = report.find(kOpening) + kOpening.size();
  return json::parse(report.substr(start, report.find('<', start) - start));
}

TEST_F(Dashboard, OnlyThisMachinesNamesAreServed) {
  for (const char* host : {"localhost:9", "LOCALHOST", "127.0.0.1:80", "[::1]:9", "[::1]"}) {
    EXPECT_EQ(get("/api/status", {{"Host", host}}).status, 200) << host;
  }
  for (const char* host : {"other.example", "localhost.other.example", "127.0.0.1.other.example:9",
                           "other.example:127.0.0.1", "192.0.2.1", ":"}) {
    for (const char* target : {"/", "/api/status", "/api/download/trials.csv"}) {
      EXPECT_EQ(get(target, {{"Host", host}}).status, 403) << host << target;
    }
  }
}

TEST_F(Dashboard, OnlyItsOwnPageIsServed) {
  const std::string own = fmt::format("http://127.0.0.1:{}", server().port());
  EXPECT_EQ(get("/api/status", {{"Origin", own}}).status, 200);
  for (const std::string& origin : {std::string("http://other.example"), std::string("null"),
                                    std::string("http://127.0.0.1"), own + ".other.example"}) {
    EXPECT_EQ(get("/api/status", {{"Origin", origin}}).status, 403) << origin;
  }
  EXPECT_THAT(get("/").headers.at("Content-Security-Policy"), HasSubstr("script-src 'self';"));
}

TEST_F(Dashboard, AnAddressThatOthersCanReachNeedsTheToken) {
  const Background open(folder(), "serve --port 0 --host 0.0.0.0");
  const std::string token = open.wait_for("\\?token=([0-9a-f]{32})\n");
  const std::string wrong(token.size(), '0');
  const auto status = [&](const std::string& target, const Headers& headers = {}) {
    return fetch(open.port(), target, headers).status;
  };
  for (const char* target : {"/", "/page.js", "/api/status", "/api/download/report.html"}) {
    EXPECT_EQ(status(target), 401) << target;
  }
  EXPECT_EQ(status("/?token="), 401);
  EXPECT_EQ(status("/?token=" + wrong), 401);
  EXPECT_EQ(status("/", {{"Authorization", "Bearer " + wrong}}), 401);
  EXPECT_EQ(status("/api/status?token=" + token), 200);
  EXPECT_EQ(status("/", {{"Authorization", "Bearer " + token}, {"Host", "192.0.2.1:9"}}), 200);
  EXPECT_EQ(status("/", {{"Authorization", "Bearer " + token}, {"Host", "other.example"}}), 403);

  const Reply welcome = fetch(open.port(), "/?token=" + token);
  EXPECT_EQ(welcome.status, 303);
  const std::string cookie = welcome.headers.at("Set-Cookie");
  EXPECT_EQ(status("/api/status", {{"Cookie", "a=b; " + cookie.substr(0, cookie.find(';'))}}), 200);
}

TEST_F(Dashboard, ItListensOnLoopbackAndSharesNoPort) {
  EXPECT_EQ(server().wait_for("http://([^:]+):[0-9]+/\n"), "127.0.0.1");
  const Reply second = shell(fmt::format("timeout 60 strop serve --port {}", server().port()));
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.body, HasSubstr("in use"));
}

TEST_F(Dashboard, ABadParameterGetsA400ThatNamesIt) {
  add_workload();
  add_best(1);
  const std::map<std::string, std::string> culprits{
      {"/api/trials?limit=-1", "limit"},
      {"/api/trials?limit=1001", "limit"},
      {"/api/trials?limit=", "limit"},
      {"/api/trials?limit=1&limit=2", "limit"},
      {"/api/trials?offset=99999999999999999999", "offset"},
      {"/api/trials?workload=1%20OR%201", "workload"},
      {"/api/trials?run=1.0", "run"},
      {"/api/trials?status=fine", "status"},
      {"/api/trials?sort=schedule", "sort"},
      {"/api/trials?order=%FF", "order"},
      {"/api/trials?worklaod=1", "worklaod"},
      {"/api/trials/one", "id"},
      {"/api/trials/1/code?emit=cuda", "emit"},
      {"/api/workloads/1/history?points=0", "points"},
      {"/api/download/trials.csv?workloads=1,", "workloads"},
      {"/api/download/library.tar?name=../up", "name"},
      {"/api/download/library.tar?name=", "name"}};
  for (const auto& [target, parameter] : culprits) {
    const Reply reply = get(target);
    ASSERT_EQ(reply.status, 400) << target;
    EXPECT_EQ(reply.json()["parameter"], parameter) << target;
    EXPECT_THAT(reply.json()["error"].get<std::string>(), HasSubstr("`" + parameter + "`"));
  }
  for (const char* target : {"/api/trials/2", "/api/trials?workload=2", "/api/workloads/2/choices",
                             "/api/download/trials.csv?workloads=2", "/api/none", "/strop.db"}) {
    EXPECT_EQ(get(target).status, 404) << target;
  }
  EXPECT_EQ(fetch(server().port(), "/api/trials/1", {}, "DELETE").status, 405);
}

TEST_F(Dashboard, AnAnswerIsWholeAndUncompressedWhateverIsAsked) {
  const Reply reply = get("/page.js", {{"Accept-Encoding", "br, gzip"}, {"Range", "bytes=1-2"}});
  EXPECT_FALSE(reply.headers.contains("Content-Encoding"));
  EXPECT_EQ(reply.body, get("/page.js").body);
}

TEST_F(Dashboard, TextInTheCsvIsNeverAFormula) {
  add_workload();
  for (const char* message : {"=1+1", "+1", "-1", "@SUM(A1)", "\t =1", "say \"a\",=1", "a-b"}) {
    add_failure("crash", message);
  }
  run_sql("UPDATE programs SET name = '=name'; UPDATE trials SET error = -0.5");

  const std::string csv = get("/api/download/trials.csv").body;
  EXPECT_THAT(csv, testing::StartsWith("id,kernel,sizes,target,threads,status,seconds,schedule,"));
  for (const char* cell : {"'=name", "'=1+1", "'+1", "'-1", "'@SUM(A1)", "\"'\t =1\"",
                           R"("say ""a"",=1")", "a-b", "-0.5", "crash,"}) {
    EXPECT_THAT(csv, HasSubstr(fmt::format(",{},", cell)));
  }
}

TEST_F(Dashboard, NamesInAReportStayData) {
  const std::string name = "</script><!--<img src=x onerror=alert(1)>{0}";
  add_workload(4);
  add_best(1);
  add_failure("crash", name);
  run_sql(fmt::format("UPDATE programs SET name = '{0}', source = '{0}'", name));

  ASSERT_EQ(shell("strop report --out out.html").status, 0);
  const std::string report = read_file(path("out.html"));
  EXPECT_THAT(report, Not(HasSubstr("<img src=x")));
  EXPECT_THAT(report, Not(HasSubstr("src=\"page.js\"")));
  const json data = data_of(report);
  EXPECT_EQ(data.at("/api/workloads/1")["source"], name);
  EXPECT_EQ(data.at("/api/trials/2")["message"], name);
  EXPECT_EQ(data.at("/api/trials?workload=1")["items"], get_json("/api/trials")["items"]);
  EXPECT_THAT(data.at("/api/trials/1/code?emit=asm").dump(), HasSubstr("strop_matmul:"));
}

TEST_F(Dashboard, AReportKeepsToItsSizeAndToWhatMattersMost) {
  add_workload();
  for (int i = 0; i < 40; ++i) {
    add({.status = "ok", .message = std::string(size_t{1} << 18U, 'x'), .seconds = 1});
  }
  const std::string report = get("/api/download/report.html").body;
  EXPECT_LT(report.size(), 17'000'000);
  const json data = data_of(report);
  EXPECT_TRUE(data.contains("/api/workloads/1/choices"));
  EXPECT_FALSE(data.contains("/api/trials/40"));
}

TEST_F(Dashboard, AReportNeedsADatabaseAndNeverReplacesIt) {
  EXPECT_EQ(shell("strop report").status, 2);
  add_workload();
  EXPECT_THAT(shell("strop report --out ./strop.db").body, HasSubstr("would replace the database"));
}

TEST_F(Dashboard, NoByteOfTheDatabaseOrOfAKilledTunersLogChanges) {
  add_workload(4);
  add_best(1);
  fs::copy(path(), path("killed.db"));
  fs::copy(path("strop.db-wal"), path("killed.db-wal"));
  close_database();

  const auto bytes = [&] {
    return read_file(path()) + read_file(path("killed.db")) + read_file(path("killed.db-wal"));
  };
  const std::string before = bytes();
  for (const std::string name : {"strop.db", "killed.db"}) {
    Background reader(folder(), "serve --port 0 --db " + name);
    for (const char* target : {"/api/workloads/1", "/api/trials/1/code", "/api/download/trials.csv",
                               "/api/download/library.tar"}) {
      EXPECT_EQ(fetch(reader.port(), target).status, 200) << name << target;
    }
    EXPECT_EQ(reader.interrupt(), 0);
    EXPECT_EQ(shell("strop report --db " + name).status, 0);
  }
  EXPECT_TRUE(bytes() == before);
  EXPECT_FALSE(fs::exists(path("strop.db-wal")));
}

TEST_F(Dashboard, AReaderKeepsItsMomentAndMakesNoWriterWait) {
  add_workload();
  const Survey survey(path());
  EXPECT_EQ(survey.totals().trials, 0);
  add_best(1);
  EXPECT_EQ(survey.totals().trials, 0);
  EXPECT_EQ(Survey(path()).totals().trials, 1);
}

TEST_F(Dashboard, ACompilerThatDiesCostsOneRequest) {
  add_workload();
  add_best(1);
  write_file(path("compiler"), "#!/bin/sh\necho 'LLVM ERROR: cannot select' >&2\nkill -KILL $$\n");
  fs::permissions(path("compiler"), fs::perms::owner_all);
  const dashboard::Server server({.database = path(), .program = path("compiler")}, "127.0.0.1", 0);
  const int port = std::stoi(server.url().substr(server.url().rfind(':') + 1));

  for (const char* target :
       {"/api/trials/1/code", "/api/trials/1/explanation", "/api/download/library.tar"}) {
    const Reply reply = fetch(port, target);
    EXPECT_EQ(reply.status, 422);
    EXPECT_EQ(reply.json()["error"], "the compiler died: Killed\nLLVM ERROR: cannot select");
  }
  EXPECT_EQ(fetch(port, "/api/trials/1").status, 200);
}

}  // namespace
}  // namespace strop
