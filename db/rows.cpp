#include "db/rows.h"

#include "core/support/text.h"
#include "db/json_column.h"

namespace strop {
namespace {

// A damaged column reads as empty and does not throw, so that one bad row never hides the others.

DeviceRecord read_device(sqlite::Statement& row) {
  DeviceRecord device{.id = row.integer(), .name = row.text(), .target = row.text()};
  from_column(row.text(), device.caches);
  from_column(row.text(), device.limits);
  device.driver = row.text();
  return device;
}

ProgramRecord read_program(sqlite::Statement& row) {
  return {.id = row.integer(),
          .name = row.text(),
          .text = row.text(),
          .structure = row.text(),
          .source = row.text(),
          .source_name = row.text()};
}

WorkloadRecord read_workload(sqlite::Statement& row) {
  WorkloadRecord workload{.id = row.integer(),
                          .program = row.integer(),
                          .device = row.integer(),
                          .target = row.text(),
                          .threads = static_cast<int>(row.integer()),
                          .cache = row.text()};
  from_column(row.text(), workload.sizes);
  from_column(row.text(), workload.constants);
  return workload;
}

RunState state_of(std::string_view column) {
  for (const RunState state : {RunState::Running, RunState::Paused, RunState::Interrupted}) {
    if (to_column(state) == column) return state;
  }
  return RunState::Finished;
}

RunRecord read_run(sqlite::Statement& row) {
  return {.id = row.integer(),
          .workload = row.integer(),
          .budget_seconds = row.optional_real(),
          .budget_trials = row.optional_integer(),
          .spent_seconds = row.real(),
          .spent_trials = row.integer(),
          .seed = static_cast<uint64_t>(row.integer()),
          .strategy = row.text(),
          .state = state_of(row.text()),
          .version = row.text(),
          .started_at = row.real(),
          .updated_at = row.real(),
          .ending = row.text(),
          .owner = row.text()};
}

CampaignRecord read_campaign(sqlite::Statement& row) {
  CampaignRecord campaign{.id = row.integer(),
                          .digest = row.text(),
                          .owner = row.text(),
                          .spent_seconds = row.real(),
                          .updated_at = row.real()};
  from_column(row.text(), campaign.runs);
  return campaign;
}

TrialRecord read_trial(sqlite::Statement& row) {
  TrialRecord trial{.id = row.integer(),
                    .run = row.integer(),
                    .workload = row.integer(),
                    .schedule = row.text(),
                    .code_digest = row.text(),
                    .status = row.text(),
                    .message = row.text(),
                    .seconds = row.optional_real(),
                    .ratio = row.optional_real(),
                    .against = row.optional_integer(),
                    .error = row.optional_real(),
                    .compile_seconds = row.real(),
                    .incumbent = row.integer() != 0,
                    .created_at = row.real(),
                    .number = row.integer(),
                    .predicted = row.optional_real(),
                    .share_of_peak = row.optional_real(),
                    .speedup = row.optional_real(),
                    .compiler = row.text()};
  // A schedule cut short at the end of a line is still a schedule: only its digest can tell.
  const bool whole = row.text() == digest(trial.schedule) &&
                     from_column(row.text(), trial.choices) &&
                     from_column(row.text(), trial.samples);
  if (!whole) {
    trial.status = kTrialDamaged;
    trial.message = "its record is not as it was written";
  }
  return trial;
}

TrialOutline read_outline(sqlite::Statement& row) {
  return {.id = row.integer(),
          .schedule_digest = row.text(),
          .code_digest = row.text(),
          .seconds = row.optional_real(),
          .ratio = row.optional_real(),
          .against = row.optional_integer()};
}

BaselineRecord read_baseline(sqlite::Statement& row) {
  return {.trial = row.integer(),
          .library = row.text(),
          .version = row.text(),
          .ratio = row.optional_real(),
          .ratio_low = row.real(),
          .ratio_high = row.real(),
          .rounds = row.integer(),
          .message = row.text(),
          .created_at = row.real()};
}

}  // namespace

const RowType<DeviceRecord> kDevices{"SELECT id, name, target, caches, limits, driver FROM devices",
                                     read_device};

const RowType<ProgramRecord> kPrograms{
    "SELECT id, name, text, structure, source, source_name FROM programs", read_program};

const RowType<WorkloadRecord> kWorkloads{
    "SELECT id, program, device, target, threads, cache, sizes, constants FROM workloads",
    read_workload};

const RowType<RunRecord> kRuns{
    "SELECT id, workload, budget_seconds, budget_trials, spent_seconds, spent_trials, seed, "
    "strategy, state, version, started_at, updated_at, ending, owner FROM runs",
    read_run};

const RowType<CampaignRecord> kCampaigns{
    "SELECT id, digest, owner, spent_seconds, updated_at, runs FROM campaigns", read_campaign};

const RowType<TrialRecord> kTrials{
    "SELECT id, run, workload, schedule, code_digest, status, message, seconds, ratio, against, "
    "error, compile_seconds, incumbent, created_at, number, predicted, share_of_peak, speedup, "
    "compiler, schedule_digest, choices, samples FROM trials",
    read_trial};

const RowType<TrialOutline> kOutlines{
    "SELECT id, schedule_digest, code_digest, iif(status = 'ok', seconds, NULL), ratio, against "
    "FROM trials",
    read_outline};

const RowType<BaselineRecord> kBaselines{
    "SELECT trial, library, version, ratio, ratio_low, ratio_high, rounds, message, created_at "
    "FROM baselines",
    read_baseline};

std::string_view to_column(RunState state) {
  switch (state) {
    case RunState::Running: return "running";
    case RunState::Paused: return "paused";
    case RunState::Interrupted: return "interrupted";
    case RunState::Finished: break;
  }
  return "finished";
}

}  // namespace strop
