#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "db/database.h"
#include "measure/compile_pool.h"
#include "search/tuner/history.h"

namespace strop {

/// The trials that are timed again when a search closes, with their code, so that none of them is
/// compiled twice.
class Finalists {
 public:
  struct Finalist {
    TrialRecord trial;
    Build build;  ///< With either code or a failure.

    /// Throws CandidateFailure.
    const CandidateCode& code() const;
  };

  Finalists(const Database& database, const TrialHistory& history, CompilePool& compilers,
            std::string default_schedule);

  /// The trial of the default schedule, if it worked.
  std::optional<RecordId> default_trial() const;

  /// The likeliest first: those that came close to the best, then the one that it replaced.
  /// The default schedule is not one of them.
  std::vector<RecordId> runners_up() const;

  /// Takes the code of a trial that is in the history, and drops any that is out of the running.
  void keep(RecordId trial, CandidateCode code);

  /// Those of earlier runs are compiled now. The compilers must have no other work.
  std::vector<Finalist> gather(const std::vector<RecordId>& trials);

 private:
  const Database& database_;
  const TrialHistory& history_;
  CompilePool& compilers_;
  std::string default_schedule_;
  std::map<RecordId, CandidateCode> codes_;
};

}  // namespace strop
