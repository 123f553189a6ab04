#include "tools/cli/slurm/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "core/support/error.h"
#include "core/support/files.h"
#include "tools/cli/common/options.h"
#include "tools/cli/input/shell_words.h"

namespace strop::cli {
namespace {

namespace fs = std::filesystem;

// Slurm signals every process of a job. The shell outlives that, to save the status. Slurm may
// also requeue a job that has just finished, which must not spend a second budget.
constexpr const char* kScript = R"sh(#!/bin/sh
trap : TERM
job={folder}/$SLURM_ARRAY_TASK_ID
case $(cat "$job.status" 2>/dev/null) in
  0) exit 0 ;;
  1) [ -s "$job.json" ] && exit 1 ;;
esac
rm -f "$job.status"
cd {directory} &&
  {command} --shard="$SLURM_ARRAY_TASK_ID/{jobs}" --db="$job.db" --json >"$job.json"
status=$?
echo $status >"$job.status"
exit $status
)sh";

/// The holder may be only the last child of a submitter that was killed, so this waits a little.
/// A file system with no locks lets everyone in.
bool take_lock(std::FILE* file) {
  for (int attempt = 0; attempt < 30; ++attempt) {
    if (flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return false;
}

std::optional<std::string> first_word(const std::string& path) {
  std::string word;
  return std::ifstream(path) >> word ? std::optional(word) : std::nullopt;
}

}  // namespace

JobFolder::JobFolder(const std::string& database, const std::string& key)
    : path_(fs::absolute(database + ".slurm") / key), lock_(nullptr, std::fclose) {
  std::error_code ignored;
  fs::create_directories(path_, ignored);
  lock_.reset(std::fopen((path_ + "/lock").c_str(), "a"));
  if (!lock_) throw InputError("cannot write in {}: {}", path_, std::strerror(errno));
  if (!take_lock(lock_.get())) {
    throw InputError("the same command is already waiting for its jobs, in {}", path_);
  }
}

std::string JobFolder::file(size_t job, const char* extension) const {
  return fmt::format("{}/{}.{}", path_, job, extension);
}

double JobFolder::made_at() const {
  struct stat lock{};  // Nothing ever writes to it.
  fstat(fileno(lock_.get()), &lock);
  return static_cast<double>(lock.st_mtim.tv_sec) +
         1e-9 * static_cast<double>(lock.st_mtim.tv_nsec);
}

void JobFolder::stop_sharing_lock() const { fcntl(fileno(lock_.get()), F_SETFD, FD_CLOEXEC); }

std::vector<std::string> JobFolder::siblings() const {
  std::vector<std::string> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(path_).parent_path())) {
    if (entry.path() != path_ && fs::exists(entry.path() / "submission"))
      others.push_back(entry.path());
  }
  return others;
}

std::string JobFolder::write_script(const std::vector<std::string>& command, size_t jobs) const {
  const std::string script = path_ + "/job.sh";
  write_file(script, fmt::format(kScript, fmt::arg("folder", quote_word(path_)),
                                 fmt::arg("directory", quote_word(fs::current_path().string())),
                                 fmt::arg("command", join_words(command)), fmt::arg("jobs", jobs)));
  return script;
}

std::optional<std::string> JobFolder::submission() const {
  return first_word(path_ + "/submission");
}

std::string JobFolder::begin_submission() const {
  std::random_device random;
  const std::string name = fmt::format("strop-{:08x}", random());
  write_file(path_ + "/submission", name + '\n');
  return name;
}

void JobFolder::end_submission() const {
  std::error_code none_begun;
  fs::rename(path_ + "/submission", path_ + "/ended", none_begun);
}

std::optional<std::string> JobFolder::ended_submission() const {
  return first_word(path_ + "/ended");
}

bool JobFolder::has_started(size_t job) const { return fs::exists(log(job)); }

std::optional<int> JobFolder::exit_status(size_t job) const {
  int status = 0;
  return std::ifstream(file(job, "status")) >> status ? std::optional(status) : std::nullopt;
}

std::string JobFolder::summary(size_t job) const {
  return fs::exists(file(job, "json")) ? read_file(file(job, "json")) : "";
}

bool JobFolder::is_finished(size_t job) const {
  const std::optional<int> status = exit_status(job);
  return status == kExitDone || (status == kExitFailed && summary(job).ends_with('\n'));
}

std::vector<std::string> JobFolder::last_lines_of_log(size_t job, size_t count) const {
  constexpr std::streamoff kMostBytes = 4096;
  std::ifstream text(log(job), std::ios::ate);
  text.seekg(std::max<std::streamoff>(0, std::streamoff(text.tellg()) - kMostBytes));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), count));
  return lines;
}

void JobFolder::forget_outcome(size_t job) const {
  for (const char* extension : {"status", "json"}) fs::remove(file(job, extension));
}

void JobFolder::remove() {
  lock_.reset();  // NFS keeps a file that is open, and so its folder.
  std::error_code ignored;
  const std::string aside = path_ + ".merged";  // A kill must not leave half of it in use.
  fs::remove_all(aside, ignored);
  fs::rename(path_, aside, ignored);
  fs::remove_all(aside, ignored);
  fs::remove(fs::path(path_).parent_path(), ignored);  // Only if it is empty.
}

}  // namespace strop::cli
