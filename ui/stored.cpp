#include "ui/stored.h"

#include <set>

#include "core/ir/serialize.h"
#include "core/ir/sizes_text.h"
#include "core/support/error.h"

namespace strop {

StoredProgram read_program(const ProgramRecord& record) {
  try {
    return {.record = record, .program = deserialize_program(record.text)};
  } catch (const InputError& error) {
    return {.record = record, .damage = error.what()};
  }
}

std::string StoredWorkload::sizes_text() const {
  return stored->program ? format_sizes(record.sizes, size_names(*stored->program))
                         : format_sizes(record.sizes);
}

std::string StoredWorkload::target_text() const {
  const bool is_usual = record.cache == WorkloadRecord().cache;
  std::string text = is_usual ? record.target : record.target + ", " + record.cache;
  for (const std::string& name : record.constants) text += ", constant " + name;
  return text;
}

std::string StoredWorkload::threads_text() const {
  return is_on_gpu() ? "-" : std::to_string(record.threads);
}

Json trial_json(const StoredWorkload& workload, const TrialRecord& trial) {
  return Json::object(trial_members(workload, trial));
}

std::vector<Json::Member> trial_members(const StoredWorkload& workload, const TrialRecord& trial) {
  const std::set<std::string>& constants = workload.record.constants;
  return {{"id", trial.id},
          {"kernel", workload.kernel()},
          {"sizes", workload.record.sizes},
          {"target", workload.record.target},
          {"threads", workload.record.threads},
          {"status", trial.status},
          {"seconds", trial.seconds},
          {"schedule", trial.schedule},
          {"workload", trial.workload},
          {"number", trial.number},
          {"run", trial.run},
          {"device", workload.device.name},
          {"driver", workload.is_on_gpu() ? Json(workload.device.driver) : Json()},
          {"compiler", trial.compiler},
          {"cache", workload.record.cache},
          {"constants", std::vector(constants.begin(), constants.end())},
          {"message", trial.message},
          {"ratio", trial.ratio},
          {"against", trial.against},
          {"incumbent", trial.incumbent},
          {"error", trial.error},
          {"predicted", trial.predicted},
          {"speedup", trial.speedup},
          {"share_of_peak", trial.share_of_peak},
          {"compile_seconds", trial.compile_seconds},
          {"created_at", trial.created_at}};
}

}  // namespace strop
