#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/records.h"

namespace strop {

namespace sqlite {
class Connection;
}

/// The record of all tuning, in one SQLite file that several processes may use at once.
///
/// Each method is one transaction. A damaged file throws InputError, and any other
/// failure, such as a full disk, throws Error. An object serves one thread at a time.
class Database {
 public:
  /// Opens for writing, creating the file or bringing its schema up to date. A file that is no
  /// database, or another application's, or a newer Strop's, is refused untouched.
  static Database open(const std::string& path);

  /// A new one that no file keeps.
  static Database in_memory();

  /// Likewise, but it may outgrow the memory.
  static Database temporary();

  /// Opens for reading alone, with the same refusals. Empty if the file is missing or empty.
  static std::optional<Database> open_existing(const std::string& path);

  /// Like open_existing, and leaves even a writer's log as it is, for the next writer to fold in.
  static std::optional<Database> open_untouched(const std::string& path);

  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// Makes one transaction of all the calls in `body`, so that no other writer comes between them.
  void transact(const std::function<void()>& body);

  // These three return the id of the existing record, if there is one with the same identity.

  /// The driver is replaced, as are the caches and limits that are given. The rest stay.
  RecordId add_device(const DeviceRecord& device);
  /// The program becomes the newest, whether or not it was there.
  RecordId add_program(const ProgramRecord& program);
  RecordId add_workload(const WorkloadRecord& workload);

  RecordId add_run(const RunRecord& run);
  /// Saves the budget, what was spent, the state, the ending and the owner, and stamps the time.
  void update_run(const RunRecord& run);

  RecordId add_trial(const TrialRecord& trial);
  /// Adds the trial and updates its run together, so that a kill cannot part them.
  RecordId add_trial(const TrialRecord& trial, const RunRecord& run);

  /// Makes a stored trial its workload's best, with this `seconds`, `share_of_peak` and `speedup`.
  /// Any later incumbent of its compiler is one no more.
  void crown_trial(const TrialRecord& trial);

  /// Says that one of the `challengers` has had its rematch.
  void dismiss_challenger(RecordId trial);

  /// Replaces all that the trial had.
  void set_baselines(RecordId trial, const std::vector<BaselineRecord>& baselines);

  /// Adds it if its id is 0, and else replaces it. Returns its id.
  RecordId save_campaign(const CampaignRecord& campaign);
  void remove_campaign(RecordId id);

  // These throw InputError if no record has the id.
  DeviceRecord device(RecordId id) const;
  ProgramRecord program(RecordId id) const;
  WorkloadRecord workload(RecordId id) const;
  RunRecord run(RecordId id) const;
  TrialRecord trial(RecordId id) const;

  std::optional<DeviceRecord> find_device(const std::string& name, const std::string& target) const;
  std::optional<ProgramRecord> find_program(const std::string& text) const;

  // Each list is oldest first.
  std::vector<DeviceRecord> devices() const;
  std::vector<ProgramRecord> programs() const;
  std::vector<WorkloadRecord> workloads() const;
  std::vector<CampaignRecord> campaigns(const std::string& digest) const;
  std::vector<RunRecord> runs(RecordId workload) const;
  std::vector<TrialRecord> trials(RecordId workload) const;
  std::vector<TrialRecord> incumbents(RecordId workload) const;
  /// Winners that a merge put second to one that they had never been timed beside.
  std::vector<TrialRecord> challengers(RecordId workload) const;

  /// The fastest library first, and those with no ratio last. Empty unless a run ended with this
  /// trial as its best.
  std::vector<BaselineRecord> baselines(RecordId trial) const;

  /// Visits the trials of these workloads, oldest first, without holding them all in memory.
  /// With a limit, it visits that many of the newest.
  void for_each_trial(const std::vector<RecordId>& workloads, std::optional<int64_t> limit,
                      const std::function<void(const TrialRecord&)>& visitor) const;

  /// Visits the workload's trials of one compiler that are newer than `after`, oldest first. It is
  /// quick, and blind to damage.
  void for_each_outline(RecordId workload, const std::string& compiler, RecordId after,
                        const std::function<void(const TrialOutline&)>& visitor) const;

  int64_t count_trials(RecordId workload) const;
  int64_t count_failures(const RunRecord& run) const;

  /// The workload's latest incumbent that is not damaged, of that compiler or of any. Times taken
  /// at different moments cannot be compared, so it may not be the trial with the fewest seconds.
  std::optional<TrialRecord> best_trial(RecordId workload,
                                        const std::optional<std::string>& compiler = {}) const;

  /// For this folder alone.
  const sqlite::Connection& connection() const { return *connection_; }

 private:
  explicit Database(std::unique_ptr<sqlite::Connection> connection);

  std::unique_ptr<sqlite::Connection> connection_;
};

}  // namespace strop
