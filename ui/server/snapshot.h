#pragma once

#include <map>
#include <memory>

#include "db/survey.h"
#include "ui/server/site.h"
#include "ui/stored.h"

namespace strop::dashboard {

/// The database at one moment, with each workload and program read at most once.
class Snapshot {
 public:
  explicit Snapshot(const Site& site);

  const Site& site() const { return site_; }
  const Survey& survey() const { return survey_; }
  const Database& database() const { return survey_.database(); }

  /// The moment, as a time stamp.
  double now() const { return now_; }

  // These throw a NotFound if no record has the id.
  const StoredWorkload& workload(RecordId id);
  TrialRecord trial(RecordId id) const;

  /// The workload that another record refers to. If it is gone, a damaged one stands in.
  const StoredWorkload& owner(RecordId id);

 private:
  std::shared_ptr<const StoredProgram> program(RecordId id);

  const Site& site_;
  Survey survey_;
  double now_;
  std::map<RecordId, DeviceRecord> devices_;
  std::map<RecordId, std::shared_ptr<const StoredProgram>> programs_;
  std::map<RecordId, StoredWorkload> workloads_;
};

}  // namespace strop::dashboard
