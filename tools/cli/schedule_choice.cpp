#include "tools/cli/schedule_choice.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "core/target/program_isa.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "tools/cli/output.h"
#include "tools/cli/records.h"
#include "tools/cli/stored_trial.h"

namespace strop::cli {
namespace {

constexpr std::string_view kRandomPrefix = "random:";

/// The workloads that differ from the one in hand at most in threads, device, cache and having
/// fewer constant inputs, nearest first. A winner for more would lay them out in every call.
std::vector<WorkloadRecord> similar_workloads(const Database& database, RecordId program,
                                              const std::set<std::string>& constants,
                                              const Sizes& sizes, const Target& target) {
  std::vector<WorkloadRecord> workloads = database.workloads();
  std::erase_if(workloads, [&](const WorkloadRecord& workload) {
    return workload.program != program || workload.sizes != sizes ||
           workload.target != target.name() ||
           !std::ranges::includes(constants, workload.constants);
  });
  const std::optional<DeviceRecord> host = find_host_device(database, target);
  std::ranges::sort(workloads, {}, [&](const WorkloadRecord& workload) {
    const bool foreign = !host || workload.device != host->id;
    return std::tuple(workload.constants != constants, std::abs(workload.threads - target.threads),
                      foreign, -workload.id);
  });
  return workloads;
}

std::optional<Winner> find_winner(const Program& program, const Sizes& sizes, const Target& target,
                                  const std::string& path) {
  const std::optional<Database> database = Database::open_existing(path);
  if (!database) return std::nullopt;
  const std::optional<ProgramRecord> stored = database->find_program(serialize(program));
  if (!stored) return std::nullopt;
  for (const WorkloadRecord& workload :
       similar_workloads(*database, stored->id, constant_inputs(program), sizes, target)) {
    if (std::optional<Winner> winner = load_winner(*database, workload, program)) {
      note_stale(*database, {winner->trial});
      return winner;
    }
  }
  return std::nullopt;
}

Steps best_schedule(const Program& program, const Sizes& sizes, Target target,
                    const CommonOptions& common) {
  target.isa = isa_for(program, target.isa);
  std::optional<Winner> winner = find_winner(program, sizes, target, common.database);
  if (common.verbose) {
    print_note(winner
                   ? fmt::format("using trial {} of {}", winner->trial.id, common.database)
                   : fmt::format("using the default schedule, as {} has no trial of {} on {}",
                                 common.database, describe_shape(program, sizes), target.name()));
  }
  return winner ? std::move(winner->steps) : default_schedule(specialize(program, sizes), target);
}

}  // namespace

Steps choose_schedule(const Program& program, const Sizes& sizes, const Target& target,
                      const CommonOptions& common) {
  if (common.trial) {
    return parse_schedule(load_trial(common).schedule, specialize(program, sizes));
  }
  const std::string choice = common.schedule.value_or("best");
  if (choice == "best") return best_schedule(program, sizes, target, common);
  if (choice == "naive") return {};

  const Program sized = specialize(program, sizes);
  if (choice == "default") return default_schedule(sized, target);
  if (choice.starts_with(kRandomPrefix)) {
    const uint64_t seed = parse_count("the seed of --schedule", choice.substr(kRandomPrefix.size()),
                                      0, std::numeric_limits<uint64_t>::max());
    return random_schedule(sized, target, seed);
  }
  if (std::error_code ignored; !std::filesystem::exists(choice, ignored)) {
    throw InputError(
        "--schedule takes best, default, naive, random:SEED or a file, and there is "
        "no file `{}`",
        choice);
  }
  return parse_schedule(read_source(choice), sized);
}

}  // namespace strop::cli
