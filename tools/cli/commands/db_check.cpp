// `strop db check`: what the database can tell of itself, and what takes the compiler to tell.
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "db/check.h"
#include "search/tuner/recorded.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/common/db_source.h"
#include "tools/cli/common/output.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

/// Names each record once, and passes over those that belong to a damaged one.
class Inspection {
 public:
  explicit Inspection(const Database& database)
      : database_(database), damage_(find_damage(database)) {
    for (const Damage& damage : damage_) named_.emplace(damage.record, damage.id);
    if (!named_.contains({"file", 0})) check_meanings();
  }

  const std::vector<Damage>& damage() const { return damage_; }
  int64_t trials() const { return trials_; }

 private:
  /// Whether the record is sound, as far as `read` can tell too.
  bool check(const std::string& record, RecordId id, const std::function<void()>& read) {
    if (named_.contains({record, id})) return false;
    try {
      read();
      return true;
    } catch (const InputError& error) {
      const std::string cause = error.what();
      damage_.push_back({record, id, cause.substr(0, cause.find('\n'))});
      return false;
    }
  }

  void check_meanings() {
    std::map<RecordId, Program> programs;
    for (const ProgramRecord& record : database_.programs()) {
      check("program", record.id, [&] { programs[record.id] = deserialize_program(record.text); });
    }
    for (const WorkloadRecord& workload : database_.workloads()) {
      if (!programs.contains(workload.program)) continue;
      Program program;
      const auto read = [&] {
        recorded_target(workload, database_.device(workload.device));
        program = recorded_program(programs.at(workload.program), workload);
      };
      if (check("workload", workload.id, read)) check_schedules(workload.id, program);
    }
  }

  /// A trial may have failed because its schedule is illegal.
  void check_schedules(RecordId workload, const Program& program) {
    database_.for_each_trial({workload}, std::nullopt, [&](const TrialRecord& trial) {
      const Source source{.name = "schedule", .text = trial.schedule};
      check("trial", trial.id,
            [&] { trial.ok() ? parse_schedule(source, program) : parse_steps(source); });
      ++trials_;
    });
  }

  const Database& database_;
  std::vector<Damage> damage_;
  std::set<std::pair<std::string, RecordId>> named_;
  int64_t trials_ = 0;
};

}  // namespace

int db_check_command(const CommonOptions& common) {
  const Database database = open_source(common.database);
  const Inspection inspection(database);
  const std::vector<Damage>& damage = inspection.damage();
  if (common.json) {
    print_json(Json::object({{"ok", damage.empty()},
                             {"trials", inspection.trials()},
                             {"damaged", damage_json(damage)}}));
  } else if (damage.empty()) {
    fmt::print("{} is sound: {}\n", common.database, format_count(inspection.trials(), "trial"));
  } else {
    for (const Damage& each : damage) fmt::print("{}\n", damage_text(each));
    fmt::print("{} has {}\n", common.database, format_count(std::ssize(damage), "fault"));
  }
  return damage.empty() ? kExitDone : kExitFailed;
}

}  // namespace strop::cli
