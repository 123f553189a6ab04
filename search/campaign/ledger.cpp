#include "search/campaign/ledger.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "core/support/error.h"
#include "db/time_stamp.h"
#include "search/campaign/profile.h"
#include "search/tuner/compiler_version.h"
#include "search/tuner/owner.h"
#include "search/tuner/recorded.h"
#include "search/tuner/run_account.h"

namespace strop {
namespace {

constexpr double kSecondsBetweenSaves = kHeartbeatSeconds / 4;

/// Only silence can show that an owner on another host, or in another container, has gone.
bool may_yet_speak(const CampaignRecord& record) {
  return !record.owner.empty() && liveness_of(record.owner) == Liveness::Unknown &&
         time_stamp() - record.updated_at < kHeartbeatSeconds;
}

/// The oldest of those records that nobody has saved since, and whose owner is not known to live.
std::optional<CampaignRecord> find_abandoned(const std::vector<CampaignRecord>& before,
                                             const std::vector<CampaignRecord>& now) {
  for (const CampaignRecord& record : now) {
    const auto same = std::ranges::find(before, record.id, &CampaignRecord::id);
    if (same != before.end() && same->updated_at == record.updated_at &&
        liveness_of(record.owner) != Liveness::Alive) {
      return record;
    }
  }
  return std::nullopt;
}

TuneEnd end_of(const RunRecord& run) {
  return run.state == RunState::Finished ? parse_end(run.ending) : TuneEnd::Interrupted;
}

}  // namespace

std::optional<double> seconds_left(const Campaign& campaign, double spent_seconds) {
  std::vector<double> limits;
  if (campaign.seconds) limits.push_back(*campaign.seconds - spent_seconds);
  if (campaign.deadline) limits.push_back(*campaign.deadline - time_stamp());
  if (limits.empty()) return std::nullopt;
  return std::max(std::ranges::min(limits), 0.0);
}

Ledger::Ledger(const Campaign& campaign, Database& database)
    : campaign_(campaign),
      database_(database),
      record_{.digest = campaign_digest(campaign),
              .runs = std::vector<RecordId>(campaign.workloads.size())} {
  const std::vector<CampaignRecord> before = database.campaigns(record_.digest);
  if (std::ranges::any_of(before, may_yet_speak)) {
    std::this_thread::sleep_for(std::chrono::duration<double>(kHeartbeatSeconds));
  }
  database.transact([&] {
    if (auto earlier = find_abandoned(before, database.campaigns(record_.digest))) {
      take_over(*std::move(earlier));
    }
    record_.owner = this_process();
    save();
  });
}

Ledger::~Ledger() {
  if (finished_) return;
  try {
    record_.owner.clear();
    save();
  } catch (const Error&) {
    return;  // It is left as a kill would leave it.
  }
}

RecordId Ledger::open_run(size_t workload) {
  if (record_.runs[workload] != 0) return record_.runs[workload];
  CampaignRecord with_run = record_;
  database_.transact([&] {
    with_run.runs[workload] = add_paused_run(database_, timeless_request(campaign_, workload));
    database_.save_campaign(with_run);
  });
  record_ = std::move(with_run);
  return record_.runs[workload];
}

void Ledger::end_run(size_t workload, TuneEnd end) {
  std::optional<RunRecord> ended = run(workload);
  if (!ended) return;
  ended->state = RunState::Finished;
  ended->ending = key_of(end);
  database_.update_run(*ended);
}

TuneResult Ledger::result(size_t workload) const {
  const std::optional<RunRecord> record = run(workload);
  if (!record) return {.end = TuneEnd::Interrupted};
  return recorded_result(database_, *record, end_of(*record),
                         compiler_version(campaign_.workloads[workload].request.target));
}

void Ledger::keep_alive() {
  if (spent_seconds() - record_.spent_seconds >= kSecondsBetweenSaves) save();
}

void Ledger::finish() {
  database_.remove_campaign(record_.id);
  finished_ = true;
}

std::optional<RunRecord> Ledger::run(size_t workload) const {
  const RecordId id = record_.runs[workload];
  return id == 0 ? std::nullopt : std::optional(database_.run(id));
}

/// A run that was cut short is paused, or else a lone search could take it for its own.
void Ledger::take_over(CampaignRecord earlier) {
  earlier_seconds_ = earlier.spent_seconds;
  record_ = std::move(earlier);
  record_.runs.resize(campaign_.workloads.size());
  for (size_t workload = 0; workload < record_.runs.size(); ++workload) {
    std::optional<RunRecord> left = run(workload);
    if (!left) continue;
    if (left->state != RunState::Finished && left->state != RunState::Paused) {
      left->state = RunState::Paused;
      left->ending.clear();
      database_.update_run(*left);
    }
    if (end_of(*left) == TuneEnd::Failed) record_.runs[workload] = 0;
  }
}

void Ledger::save() {
  record_.spent_seconds = spent_seconds();
  record_.id = database_.save_campaign(record_);
}

}  // namespace strop
