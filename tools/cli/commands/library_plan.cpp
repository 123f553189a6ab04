#include "tools/cli/commands/library_plan.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "core/ir/constant_inputs.h"
#include "core/support/text.h"
#include "core/target/family.h"
#include "search/tuner/device.h"
#include "search/variants/open_variants.h"
#include "search/variants/recorded_kernel.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/records.h"
#include "tools/cli/common/workload.h"

namespace strop::cli {
namespace {

/// A workload that has a schedule to export.
struct Entry {
  StoredWorkload workload;
  Winner winner;
};

std::optional<Winner> usable_winner(const Database& database, const StoredWorkload& workload) {
  const auto leave_out = [&](std::string_view reason) {
    print_note(fmt::format("workload {} ({} {}) is left out: {}", workload.record.id,
                           workload.kernel(), workload.sizes_text(), reason));
    return std::nullopt;
  };
  const std::optional<Program>& program = workload.stored->program;
  if (!program) return leave_out("its program is damaged: " + workload.stored->damage);
  if (workload.record.sizes.size() != program->sizes.size())
    return leave_out("its sizes are damaged");
  try {
    parse_target(workload.record.target, 1);
  } catch (const InputError&) {
    return leave_out(fmt::format("its target `{}` is unknown", workload.record.target));
  }
  std::optional<Winner> winner = load_winner(database, workload.record, *program);
  return winner ? std::move(winner) : leave_out("it has no good trial");
}

std::vector<Entry> usable_entries(const Database& database, const CommonOptions& common) {
  std::vector<Entry> entries;
  for (const StoredWorkload& workload : select_workloads(database, common)) {
    if (std::optional<Winner> winner = usable_winner(database, workload)) {
      entries.push_back({workload, *std::move(winner)});
    }
  }
  return entries;
}

bool is_on_gpu(const Entry& entry) { return entry.workload.is_on_gpu(); }

Isa isa_of(const Entry& entry) { return parse_target(entry.workload.record.target, 1).isa; }

/// What the functions of one suffix must have in common: a GPU's target, or the architecture of
/// processors. OpenCL's one target is any device.
std::string platform_of(const Entry& entry) {
  const StoredWorkload& workload = entry.workload;
  if (!is_on_gpu(entry)) return Target{baseline_of(isa_of(entry))}.name();
  return workload.record.target == "opencl" ? "opencl on " + workload.device.name
                                            : workload.record.target;
}

/// Keeps the preferred one if it has records, and otherwise that of the newest.
void keep_one_platform(std::vector<Entry>& entries, const Target& preferred) {
  std::string kept = (preferred.gpu ? preferred : Target{baseline_of(preferred.isa)}).name();
  if (std::ranges::count(entries, kept, platform_of) == 0) kept = platform_of(entries.back());
  const auto is_other = [&](const Entry& entry) { return platform_of(entry) != kept; };
  std::set<std::string> others;
  std::set<std::string> own;
  for (const Entry& entry : entries) {
    (is_other(entry) ? others : own)
        .insert(is_on_gpu(entry) ? platform_of(entry) : entry.workload.record.target);
  }
  if (!others.empty()) {
    print_note(fmt::format("exporting for {}; --target picks the records for {} instead",
                           quoted_list({own.begin(), own.end()}),
                           quoted_list({others.begin(), others.end()})));
  }
  std::erase_if(entries, is_other);
}

/// The records for `ceiling` and for what it includes. If there are none, those of every processor,
/// for their programs and shapes.
std::vector<Entry> entries_up_to(const Isa& ceiling, const Database& database,
                                 CommonOptions common) {
  common.target = "cpu";
  std::vector<Entry> all = usable_entries(database, common);
  std::vector<Entry> entries = all;
  std::erase_if(entries, [&](const Entry& entry) { return !includes(ceiling, isa_of(entry)); });
  if (!entries.empty() || all.empty()) return entries;
  print_note(fmt::format(
      "nothing was tuned for `cpu:{}`: exporting default schedules, for the shapes that "
      "were tuned for other processors",
      full_name(ceiling)));
  return all;
}

using Groups = std::map<std::string, std::vector<Entry>>;

Groups by_kernel(const std::vector<Entry>& entries) {
  Groups groups;
  for (const Entry& entry : entries) groups[entry.workload.kernel()].push_back(entry);
  return groups;
}

/// Under `cpu`, `cuda` and `opencl`.
Groups by_family(const std::vector<Entry>& entries) {
  Groups groups;
  for (const Entry& entry : entries) {
    const std::string& target = entry.workload.record.target;
    groups[target.substr(0, target.find(':'))].push_back(entry);
  }
  return groups;
}

void keep_newest_program(std::vector<Entry>& namesakes) {
  const auto recency = [](const Entry& entry) { return entry.workload.stored->recency; };
  const auto newest = std::ranges::max_element(namesakes, {}, recency)->workload.stored;
  if (std::erase_if(namesakes,
                    [&](const Entry& entry) { return entry.workload.stored != newest; }) > 0) {
    const ProgramRecord& record = newest->record;
    print_note(fmt::format("several programs are called `{}`: exporting the newest{}", record.name,
                           record.source_name.empty() ? "" : ", from " + record.source_name));
  }
}

/// What the functions of one family are for.
struct Destination {
  Target target;
  std::optional<Isa> ceiling;  ///< The most that a processor's function may use.
  bool verbose = false;
};

void note_open_variants(const LibraryKernel& kernel, const Isa& isa) {
  for (const CpuCode& code : cpu_codes(kernel, {.isa = isa})) {
    LibraryKernel alone{
        .program = kernel.program, .variants = code.variants, .open_variants = code.open_variants};
    const size_t defaults = std::erase_if(
        alone.open_variants, [](const OpenVariant& each) { return each.sizes == each.tuned; });
    std::vector<std::string> lines = describe_open_variants(alone);
    if (defaults > 0) {
      lines.insert(lines.begin(),
                   fmt::format("`{}` has no winner, and serves tuned shapes with default schedules",
                               kernel.program.name));
    }
    for (const std::string& line : lines) {
      print_note(fmt::format("on {}, {}{}", Target{.isa = code.isa, .gpu = kernel.gpu}.name(), line,
                             constant_inputs(kernel.program).empty() ? "" : ", once packed"));
    }
  }
}

LibraryKernel plan_function(const Program& program, const std::vector<Entry>& entries,
                            const Destination& destination) {
  std::vector<RecordedWinner> winners;
  for (const auto& [workload, winner] : entries) {
    winners.push_back({workload.record, workload.device.name, winner});
  }
  LibraryKernel kernel = recorded_kernel(program, winners, destination.target, destination.ceiling);
  if (destination.verbose) note_open_variants(kernel, destination.target.isa);
  return kernel;
}

/// The plain function, and one for packed weights if some workloads had constant inputs.
std::vector<LibraryKernel> plan_kernel(const std::vector<Entry>& entries,
                                       const Destination& destination) {
  std::map<std::set<std::string>, std::vector<Entry>> groups;
  std::set<std::string> newest;
  for (const Entry& entry : entries) {
    const std::set<std::string>& constants = entry.workload.record.constants;
    groups[constants].push_back(entry);
    if (!constants.empty()) newest = constants;
  }
  const Program& program = entries.front().workload.stored->program.value();
  const LibraryKernel plain = plan_function(program, groups[{}], destination);
  if (newest.empty()) return {plain};
  if (groups[{}].empty()) {
    print_note(
        fmt::format("`{0}` was tuned only with --constant, which serves `{0}_packed`: the plain "
                    "function runs the default schedule",
                    program.name));
  }
  if (groups.size() > 2) {
    print_note(
        fmt::format("`{}` was tuned with several sets of constant inputs: exporting the newest, {}",
                    program.name, quoted_list({newest.begin(), newest.end()})));
  }
  return {plain,
          plan_function(with_constant_inputs(program, newest), groups.at(newest), destination)};
}

/// Leaves one platform of each family, and one program of each name.
std::vector<Entry> compatible_entries(const std::vector<Entry>& entries, const Target& preferred) {
  std::vector<Entry> on_platforms;
  for (auto& [family, members] : by_family(entries)) {
    keep_one_platform(members, preferred);
    on_platforms.insert(on_platforms.end(), members.begin(), members.end());
  }
  std::vector<Entry> kept;
  for (auto& [name, namesakes] : by_kernel(on_platforms)) {
    keep_newest_program(namesakes);
    kept.insert(kept.end(), namesakes.begin(), namesakes.end());
  }
  return kept;
}

std::vector<TrialRecord> trials_of(const std::vector<Entry>& entries) {
  std::vector<TrialRecord> trials;
  trials.reserve(entries.size());
  for (const Entry& entry : entries) trials.push_back(entry.winner.trial);
  return trials;
}

}  // namespace

Library plan_library(const Database& database, const CommonOptions& common) {
  const Target preferred = choose_target(common);
  std::optional<Isa> ceiling;
  if (common.target && common.target->starts_with("cpu:")) ceiling = preferred.isa;
  const std::vector<Entry> entries =
      ceiling ? entries_up_to(*ceiling, database, common) : usable_entries(database, common);
  if (entries.empty()) {
    throw InputError(
        "nothing to export: {} has no tuned workload that matches; `strop best` lists "
        "those that it has",
        common.database);
  }
  const std::vector<Entry> kept = compatible_entries(entries, preferred);
  note_stale(database, trials_of(kept));
  Library library;
  for (const auto& [family, members] : by_family(kept)) {
    const StoredWorkload& newest = members.back().workload;
    Target target = ceiling ? preferred : parse_target(newest.record.target, preferred.threads);
    if (target.gpu) recall_block_limits(newest.device, *target.gpu);
    if (library.kernels.empty()) library.isa = target.isa;
    for (const auto& [name, namesakes] : by_kernel(members)) {
      std::ranges::move(plan_kernel(namesakes, {target, ceiling, common.verbose}),
                        std::back_inserter(library.kernels));
    }
  }
  if (const std::vector<Isa> isas = instruction_sets(library); !isas.empty()) library.isa = isas[0];
  return library;
}

}  // namespace strop::cli
