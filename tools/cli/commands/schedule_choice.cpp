#include "tools/cli/commands/schedule_choice.h"

#include <filesystem>
#include <limits>
#include <utility>

#include "core/schedule/text.h"
#include "core/target/program_isa.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"
#include "search/tuner/winners.h"
#include "tools/cli/commands/stored_trial.h"
#include "tools/cli/common/output.h"

namespace strop::cli {
namespace {

constexpr std::string_view kRandomPrefix = "random:";

Steps best_schedule(const Program& program, const Sizes& sizes, Target target,
                    const CommonOptions& common) {
  target.isa = isa_for(program, target.isa);
  const std::optional<Database> database = Database::open_existing(common.database);
  std::optional<Winner> winner =
      database ? find_winner(*database, program, sizes, target, print_note) : std::nullopt;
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
  const Source source = read_source(choice);
  // As a failed `strop show > FILE` leaves it. It would pass for the plain loop nest.
  if (source.text.empty()) {
    throw InputError("{} is empty; for no steps, use --schedule naive", choice);
  }
  return parse_schedule(source, sized);
}

}  // namespace strop::cli
