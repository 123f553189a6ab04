#include "tools/cli/library_plan.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/compile/c_api.h"
#include "core/ir/constant_inputs.h"
#include "core/schedule/schedule.h"
#include "core/support/text.h"
#include "core/target/host.h"
#include "core/target/program_isa.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "tools/cli/input/sizes.h"
#include "tools/cli/output.h"
#include "tools/cli/records.h"
#include "tools/cli/workload.h"

namespace strop::cli {
namespace {

/// Below this size a winner tends to exploit its shape, as by not packing, and to be slow on
/// others.
constexpr int64_t kLeastTypicalSize = 64;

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

/// What the functions of one suffix must have in common. OpenCL's one target is any device.
std::string platform_of(const Entry& entry) {
  const StoredWorkload& workload = entry.workload;
  return workload.record.target == "opencl" ? "opencl on " + workload.device.name
                                            : workload.record.target;
}

/// A record also belongs to the platforms that only add extensions for which its kernel has no use.
bool belongs_to(const Entry& entry, const std::string& platform) {
  if (platform == platform_of(entry)) return true;
  if (platform.find('+') == std::string::npos || !platform.starts_with("cpu:")) return false;
  const Isa isa = isa_for(entry.workload.stored->program.value(), parse_target(platform, 1).isa);
  return platform_of(entry) == Target{isa}.name();
}

/// The preferred one if it has records. Otherwise the one with the most extensions that takes the
/// newest record of use there, or else the newest of all.
std::string choose_platform(const std::vector<Entry>& entries, const std::string& preferred) {
  const Entry* wanted = &entries.back();
  for (const Entry& entry : entries) {
    if (platform_of(entry) == preferred) return preferred;
    if (belongs_to(entry, preferred)) wanted = &entry;
  }
  std::string chosen;
  for (const Entry& entry : entries) {
    const std::string platform = platform_of(entry);
    if (platform.size() > chosen.size() && belongs_to(*wanted, platform)) chosen = platform;
  }
  return chosen;
}

void keep_one_platform(std::vector<Entry>& entries, const std::string& preferred) {
  const std::string kept = choose_platform(entries, preferred);
  const auto is_other = [&](const Entry& entry) { return !belongs_to(entry, kept); };
  std::set<std::string> others;
  for (const Entry& entry : entries) {
    if (is_other(entry)) others.insert(platform_of(entry));
  }
  if (!others.empty()) {
    print_note(fmt::format("exporting for `{}`; --target picks the records for {} instead", kept,
                           quoted_list({others.begin(), others.end()})));
  }
  std::erase_if(entries, is_other);
}

/// The last of those whose target has the most extensions.
const StoredWorkload& most_demanding(const std::vector<Entry>& entries) {
  const auto length = [](const Entry& entry) { return entry.workload.record.target.size(); };
  return std::ranges::max_element(entries.rbegin(), entries.rend(), {}, length)->workload;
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

/// One for each shape and thread count. This machine's record wins, and then the newest.
std::vector<TunedVariant> choose_variants(const std::vector<Entry>& entries) {
  const std::string host = host_cpu_name();
  std::map<std::pair<Sizes, int>, const Entry*> chosen;
  for (const Entry& entry : entries) {
    const Entry*& holder = chosen[{entry.workload.record.sizes, entry.workload.record.threads}];
    if (holder == nullptr || holder->workload.device.name != host) holder = &entry;
  }
  std::vector<TunedVariant> variants;
  variants.reserve(chosen.size());
  for (const auto& [key, entry] : chosen) {
    variants.push_back({.sizes = key.first,
                        .threads = key.second,
                        .steps = entry->winner.steps,
                        .seconds = entry->winner.trial.seconds.value_or(0),
                        .device = entry->workload.device.name});
  }
  return variants;
}

/// The schedule for untuned values of the sizes that are not `fixed`: the winner of the largest
/// workload among those with the most threads, if it can be trusted on other shapes, and otherwise
/// the default.
Steps choose_fallback(const LibraryKernel& kernel, const Sizes& fixed, const Target& target,
                      bool verbose) {
  std::vector<TunedVariant> variants = kernel.variants;
  std::erase_if(variants, [&](const TunedVariant& each) {
    return !std::ranges::includes(each.sizes, fixed);
  });
  const auto largest = std::ranges::max_element(variants, {}, [&](const TunedVariant& variant) {
    const Work work = count_work(specialize(kernel.program, variant.sizes));
    return std::tuple(variant.threads, work.operations, work.bytes);
  });
  const auto is_typical = [&](const auto& size) {
    return size.second >= kLeastTypicalSize || fixed.contains(size.first);
  };
  const Program program = specialize(kernel.program, fixed);
  const bool general = largest != variants.end() &&
                       std::ranges::all_of(largest->sizes, is_typical) &&
                       is_legal(program, largest->steps);
  if (verbose) {
    const std::vector<std::string> names = size_names(kernel.program);
    print_note(fmt::format("`{}{}` serves other sizes{} with {}", program.name,
                           takes_weights(kernel) ? "_packed" : "",
                           fixed.empty() ? "" : " at " + format_sizes(fixed, names),
                           general ? "the schedule of " + format_sizes(largest->sizes, names)
                                   : "the default schedule"));
  }
  return general ? largest->steps : default_schedule(program, target);
}

LibraryKernel plan_function(const Program& program, const std::vector<Entry>& entries,
                            const Target& target, bool verbose) {
  LibraryKernel kernel{.program = program, .variants = choose_variants(entries), .gpu = target.gpu};
  // A GPU's winner relies on its shape for the size of its grid and of its shared memory.
  kernel.fallback =
      target.gpu ? default_schedule(program, target) : choose_fallback(kernel, {}, target, verbose);
  return kernel;
}

/// Weights of a tuned shape get code of their own for the other sizes, which often reads the same
/// layout as a tuned variant.
void add_open_variants(LibraryKernel& kernel, const Target& target, bool verbose) {
  std::set<Sizes> shapes;
  for (const TunedVariant& variant : kernel.variants) {
    Sizes shape = variant.sizes;
    for (const Var size : kernel.program.sizes) {
      if (!shapes_constant_input(kernel.program, size)) shape.erase(kernel.program.name_of(size));
    }
    if (!shape.empty() && shape != variant.sizes) shapes.insert(shape);
  }
  for (const Sizes& shape : shapes) {
    kernel.open_variants.push_back({shape, choose_fallback(kernel, shape, target, verbose)});
  }
}

/// The plain function, and one for packed weights if some workloads had constant inputs.
std::vector<LibraryKernel> plan_kernel(const std::vector<Entry>& entries, const Target& target,
                                       bool verbose) {
  std::map<std::set<std::string>, std::vector<Entry>> groups;
  std::set<std::string> newest;
  for (const Entry& entry : entries) {
    const std::set<std::string>& constants = entry.workload.record.constants;
    groups[constants].push_back(entry);
    if (!constants.empty()) newest = constants;
  }
  const Program& program = entries.front().workload.stored->program.value();
  const LibraryKernel plain = plan_function(program, groups[{}], target, verbose);
  if (newest.empty()) return {plain};
  if (plain.variants.empty()) {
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
  LibraryKernel packed =
      plan_function(with_constant_inputs(program, newest), groups.at(newest), target, verbose);
  add_open_variants(packed, target, verbose);
  return {plain, packed};
}

/// Leaves one platform of each family, and one program of each name.
std::vector<Entry> compatible_entries(const std::vector<Entry>& entries,
                                      const std::string& preferred) {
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

LibraryPlan plan_library(const Database& database, const CommonOptions& common) {
  const Target preferred = choose_target(common);
  const std::vector<Entry> entries = usable_entries(database, common);
  if (entries.empty()) {
    throw InputError(
        "nothing to export: {} has no tuned workload that matches; `strop best` lists "
        "those that it has",
        common.database);
  }
  const std::vector<Entry> kept = compatible_entries(entries, preferred.name());
  note_stale(database, trials_of(kept));
  LibraryPlan plan;
  for (const auto& [family, members] : by_family(kept)) {
    const StoredWorkload& workload = most_demanding(members);
    Target target = parse_target(workload.record.target, preferred.threads);
    if (target.gpu) recall_block_limits(workload.device, *target.gpu);
    if (plan.kernels.empty()) plan.target = target;
    for (const auto& [name, namesakes] : by_kernel(members)) {
      std::ranges::move(plan_kernel(namesakes, target, common.verbose),
                        std::back_inserter(plan.kernels));
    }
  }
  return plan;
}

}  // namespace strop::cli
