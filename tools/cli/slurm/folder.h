#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace strop::cli {

/// All that the submitter and the jobs of one command share: `DATABASE.slurm/KEY`.
///
/// Job N has N.db, N.log, its summary N.json and its exit status N.status. While it may be running,
/// only its log is read, as SQLite's write-ahead log does not work between machines.
class JobFolder {
 public:
  /// Makes it if need be, and holds it. Throws InputError if another process does.
  JobFolder(const std::string& database, const std::string& key);

  const std::string& path() const { return path_; }
  std::string database(size_t job) const { return file(job, "db"); }
  std::string log(size_t job) const { return file(job, "log"); }

  /// As a time stamp. Every run of its jobs is later.
  double made_at() const;

  /// Until this, the programs that this process starts hold the folder too, so that no other
  /// submitter can come in while an orphaned sbatch is at work.
  void stop_sharing_lock() const;

  /// The folders of other commands, whose results have yet to be merged.
  std::vector<std::string> siblings() const;

  /// Writes the script in which each job runs `command` on its shard, and returns its path.
  std::string write_script(const std::vector<std::string>& command, size_t jobs) const;

  /// The name of the array whose end has not been reported yet.
  std::optional<std::string> submission() const;
  /// Makes up a name, and saves it before Slurm hears of it.
  std::string begin_submission() const;
  void end_submission() const;
  /// The name of the last array whose end was reported.
  std::optional<std::string> ended_submission() const;

  bool has_started(size_t job) const;
  /// Empty unless the job lived to say it.
  std::optional<int> exit_status(size_t job) const;
  /// What `strop tune --json` printed, if anything.
  std::string summary(size_t job) const;
  /// Whether it got to the end of its budget, if only with some of its workloads.
  bool is_finished(size_t job) const;
  std::vector<std::string> last_lines_of_log(size_t job, size_t count) const;
  /// Removes the status and the summary, which are not those of the job's next start.
  void forget_outcome(size_t job) const;

  void remove();

 private:
  std::string file(size_t job, const char* extension) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_;
};

}  // namespace strop::cli
