// Times contenders on one case in paired rounds, and reports in Google Benchmark's formats.
// `tools/benchmark` drives it, from the source folder.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>

#include "core/ir/constant_inputs.h"
#include "core/ir/serialize.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/host.h"
#include "db/database.h"
#include "measure/limits.h"
#include "measure/stopwatch.h"
#include "tools/bench/comparison.h"
#include "tools/bench/peers/peers.h"

namespace strop::bench {
namespace {

constexpr const char* kUsage = R"(usage: strop_bench --list
       strop_bench --pool --threads N
       strop_bench --case NAME [--target cpu:ISA] [--threads N] [--seconds S] [--check] CONTENDER...
       strop_bench --db PATH --workload ID [--define NAME=VALUE]... [--size NAME=VALUE]... and the same
The others' times are given as ratios to the first contender's. --check only compares the answers.
  --export NAME=LIBRARY     what `strop export --name bench` wrote
  --schedule NAME=FILE      a schedule, or `default`
  --foreign NAME=LIBRARY    another compiler's code
  --peers                   the libraries that the loader finds)";

/// A contender as the command line names it.
struct Entry {
  decltype(&exported_library) load;
  std::string argument;
};

struct Options {
  bool list = false;
  bool pool = false;
  bool check = false;
  bool peers = false;
  std::string case_name;
  std::string database;
  RecordId workload = 0;
  Defines defines;
  Sizes sizes;  ///< They replace the workload's.
  std::string target = "cpu";
  int threads = 1;
  double seconds = 3;
  std::vector<Entry> entries;
};

std::pair<std::string, std::string> split_assignment(const std::string& text) {
  const size_t split = text.find('=');
  if (split == std::string::npos) throw InputError("`{}` is not NAME=VALUE", text);
  return {text.substr(0, split), text.substr(split + 1)};
}

Sizes::value_type parse_size(const std::string& text) {
  const auto [name, value] = split_assignment(text);
  return {name, std::strtol(value.c_str(), nullptr, 10)};
}

Options parse_options(int argc, char** argv) {
  Options options;
  const std::map<std::string, bool*> switches{{"--list", &options.list},
                                              {"--pool", &options.pool},
                                              {"--check", &options.check},
                                              {"--peers", &options.peers}};
  const std::map<std::string, std::function<void(const char*)>> setters{
      {"--case", [&](const char* value) { options.case_name = value; }},
      {"--db", [&](const char* value) { options.database = value; }},
      {"--workload",
       [&](const char* value) { options.workload = std::strtol(value, nullptr, 10); }},
      {"--define", [&](const char* value) { options.defines.insert(split_assignment(value)); }},
      {"--size", [&](const char* value) { options.sizes.insert(parse_size(value)); }},
      {"--target", [&](const char* value) { options.target = value; }},
      {"--threads", [&](const char* value) { options.threads = std::strtol(value, nullptr, 10); }},
      {"--seconds", [&](const char* value) { options.seconds = std::strtod(value, nullptr); }},
      {"--export",
       [&](const char* value) { options.entries.push_back({exported_library, value}); }},
      {"--schedule",
       [&](const char* value) { options.entries.push_back({compiled_schedule, value}); }},
      {"--foreign",
       [&](const char* value) { options.entries.push_back({foreign_library, value}); }}};
  for (int i = 1; i < argc; ++i) {
    const std::string flag = argv[i];
    if (switches.contains(flag)) {
      *switches.at(flag) = true;
    } else if (setters.contains(flag) && ++i < argc) {
      setters.at(flag)(argv[i]);
    } else {
      throw InputError("`{}` is unknown, or lacks its value\n{}", flag, kUsage);
    }
  }
  if (!options.list && !options.pool && options.entries.empty()) throw InputError(kUsage);
  return options;
}

template <typename Pairs>
std::string assignments(const Pairs& pairs) {
  std::vector<std::string> items;
  for (const auto& [name, value] : pairs) items.push_back(fmt::format("{}={}", name, value));
  return join(items, ",");
}

/// A table with tabs between its columns.
void list_cases() {
  fmt::print("name\tgroup\tleast_mean\tleast_case\ttier\tkernel\tsizes\tdefines\tconstant\n");
  const std::map<Tier, std::string> tiers{{Tier::Short, "short"},
                                          {Tier::Suite, "suite"},
                                          {Tier::Packed, "packed"},
                                          {Tier::HeldOut, "held-out"}};
  for (const Case& item : all_cases()) {
    fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", item.name(), item.group.name,
               item.group.least_mean, item.group.least_case, tiers.at(item.tier), item.kernel,
               assignments(item.sizes), assignments(item.defines), item.constant);
  }
}

Contender load_entry(const Entry& entry, const Problem& problem) {
  const auto [name, path] = split_assignment(entry.argument);
  return entry.load(name, path, problem);
}

Problem load_problem(const Options& options, const Target& target) {
  if (options.database.empty()) return {find_case(options.case_name), target};
  const std::optional<Database> database = Database::open_existing(options.database);
  if (!database) throw InputError("there is no database {}", options.database);
  const WorkloadRecord workload = database->workload(options.workload);
  const Program program = deserialize_program(database->program(workload.program).text);
  Sizes sizes = options.sizes;
  sizes.insert(workload.sizes.begin(), workload.sizes.end());
  return {with_constant_inputs(program, workload.constants), sizes, options.defines, target};
}

/// Describes each in the report's context, and returns those that can solve the problem.
std::vector<Contender> load_contenders(const Options& options, const Problem& problem) {
  std::vector<Contender> contenders;
  for (const Entry& entry : options.entries) contenders.push_back(load_entry(entry, problem));
  if (options.peers) std::ranges::move(load_peers(problem), std::back_inserter(contenders));
  for (Contender& contender : contenders) {
    benchmark::AddCustomContext("about/" + contender.name, contender.description);
    std::erase_if(contender.routes, [](const Route& route) { return !route.call; });
  }
  std::erase_if(contenders, [](const Contender& contender) { return contender.routes.empty(); });
  return contenders;
}

/// The processor time that all other processes have used. Only differences mean anything.
double seconds_used_by_others() {
  std::string label;
  double user = 0;
  double nice = 0;
  double system = 0;
  std::ifstream("/proc/stat") >> label >> user >> nice >> system;
  return ((user + nice + system) / static_cast<double>(sysconf(_SC_CLK_TCK))) -
         (static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

/// One Google Benchmark iteration holds all of the paired rounds. `body` returns the time to
/// report.
void run_benchmark(const std::string& name,
                   const std::function<double(benchmark::UserCounters&)>& body) {
  const auto iteration = [&](benchmark::State& state) {
    const double others_before = seconds_used_by_others();
    const Stopwatch stopwatch;
    while (state.KeepRunning()) state.SetIterationTime(body(state.counters));
    state.counters["others_load"] =
        std::max(0.0, seconds_used_by_others() - others_before) / stopwatch.seconds();
  };
  benchmark::RegisterBenchmark(name.c_str(), iteration)->Iterations(1)->UseManualTime();
  benchmark::RunSpecifiedBenchmarks();
}

void add_limits(const Problem& problem, benchmark::UserCounters& counters) {
  const Limits limits = measure_limits(problem.target());
  const Work work = count_work(problem.program());
  counters["operations"] = work.operations;
  counters["bytes"] = work.bytes;
  counters["peak_operations"] = limits.operations_per_second;
  counters["least_seconds"] = roofline_seconds(limits, problem.program());
}

void run_case(const Options& options, const Cores& cores) {
  const Problem problem = load_problem(options, parse_target(options.target, cores.count()));
  if (!host_runs(problem.target().isa) || problem.target().gpu) {
    throw InputError("this machine's processor cannot run `{}`", options.target);
  }
  configure_libraries(problem.target());
  const std::vector<Contender> contenders = load_contenders(options, problem);
  check_answers(contenders, problem.output());
  if (options.check) {
    for (const Contender& each : contenders) {
      for (const Route& route : each.routes) fmt::print("{} {}\n", each.name, route.name);
    }
    return;
  }
  benchmark::AddCustomContext("processor", host_cpu_name() + ", " + problem.target().name());
  run_benchmark(problem.operation(), [&](benchmark::UserCounters& counters) {
    if (options.peers && options.database.empty()) add_limits(problem, counters);
    const Comparison result = compare(contenders, cores, options.seconds);
    for (const Standing& each : result.standings) {
      counters[fmt::format("ratio/{}/{}", each.contender, each.route)] = each.ratio;
    }
    return result.seconds;
  });
}

void run(const Options& options) {
  if (options.list) return list_cases();
  const Cores cores(options.threads);
  if (!options.pool) return run_case(options, cores);
  run_benchmark("fork and join", [&](benchmark::UserCounters& /*counters*/) {
    return fork_and_join_seconds(cores, options.seconds);
  });
}

}  // namespace
}  // namespace strop::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    strop::bench::run(strop::bench::parse_options(argc, argv));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return dynamic_cast<const strop::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
