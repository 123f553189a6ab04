// The only source that includes CLI11, which is slow to compile.
#include "tools/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/export/verifier.h"
#include "core/runtime/runtime.h"
#include "core/support/error.h"
#include "core/support/spelling.h"
#include "core/support/text.h"
#include "measure/worker.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/flags.h"
#include "tools/cli/input/moment.h"
#include "tools/cli/slurm/queue.h"
#include "tools/cli/slurm/slurm.h"
#include "tools/cli/tune/tune.h"

namespace strop::cli {
namespace {

constexpr uint64_t kMostThreads = STROP_MOST_THREADS;

/// Gives the shapes that one `--size` stands for.
using ShapeReader = std::vector<Sizes> (*)(const std::string&);

std::vector<Sizes> one_shape(const std::string& text) { return {parse_sizes(text)}; }

std::vector<Sizes> shapes_in_range(const std::string& text) {
  return bucket_shapes(parse_size_ranges(text));
}

/// A manifest is built whole.
void refuse_selection(const CLI::App& command) {
  for (const char* flag : {"KERNEL", "--kernel", "--workload", "--size", "--cache", "--constant",
                           "--target", "--threads"}) {
    if (command.count(flag) == 0) continue;
    throw InputError("{} selects from the database, which --from does not read", flag);
  }
}

class CommandLine {
 public:
  CommandLine();

  int dispatch(int argc, const char* const* argv);

 private:
  CLI::App& add_command(const std::string& name, const std::string& summary,
                        const std::string& example, std::function<int()> action);
  void add_kernel(CLI::App& command, const std::string& size_help, ShapeReader read = one_shape);
  void add_selection(CLI::App& command);
  void add_schedule(CLI::App& command, const std::string& help);
  void add_cache(CLI::App& command, const std::string& help);
  void add_constants(CLI::App& command, const std::string& help);
  void add_trial(CLI::App& command);
  void add_address(CLI::App& command);
  void add_budget(CLI::App& command);
  void add_slurm(CLI::App& command);

  void add_check();
  void add_run();
  void add_show();
  void add_verify();
  void add_tune();
  void add_best();
  void add_log();
  void add_explain();
  void add_export();
  void add_serve();
  void add_report();
  void add_db();
  void add_devices();
  void add_ops();

  void require_command(const std::string& word) const;

  CLI::App app_{"Strop compiles tensor kernels, and tunes them for this machine.", "strop"};
  std::map<std::string, std::function<int()>> actions_;
  std::vector<std::string> public_commands_;

  CommonOptions common_;
  RunOptions run_;
  ShowOptions show_;
  VerifyOptions verify_;
  TuneOptions tune_;
  SlurmOptions slurm_;
  DbOptions db_;
  LogOptions log_;
  ExportOptions export_;
  ServeOptions serve_;
  bool serves_while_tuning_ = false;
  ReportOptions report_;
};

CommandLine::CommandLine() {
  if (const char* path = std::getenv("STROP_DB"); path != nullptr && *path != '\0') {
    common_.database = path;
  }
  app_.formatter(std::make_shared<HelpFormatter>());
  app_.require_subcommand(0, 1);
  app_.set_version_flag("--version", "strop " STROP_VERSION, "Print the version and exit");
  app_.footer(
      "Example:\n"
      "  strop tune matmul --size M=128,N=3072,K=768 --time 2m\n"
      "  strop best\n"
      "  strop export --out dist --name kernels\n\n"
      "`strop COMMAND --help` describes a command.");
  add_check();
  add_run();
  add_show();
  add_verify();
  add_tune();
  add_best();
  add_log();
  add_explain();
  add_export();
  add_serve();
  add_report();
  add_db();
  add_devices();
  add_ops();

  app_.add_subcommand("worker", "Times candidates for the tuner that started it")->group("");
  actions_["worker"] = [] { return run_worker(); };
  CLI::App* verifier =
      app_.add_subcommand("verifier", "Runs a library for the export that started it")->group("");
  verifier->add_option("MANIFEST")->required();
  verifier->add_option("SHARED")->required();
  actions_["verifier"] = [verifier] {
    return run_verifier(verifier->get_option("MANIFEST")->results().at(0),
                        verifier->get_option("SHARED")->results().at(0));
  };
}

CLI::App& CommandLine::add_command(const std::string& name, const std::string& summary,
                                   const std::string& example, std::function<int()> action) {
  actions_[name] = std::move(action);
  const size_t space = name.find(' ');
  const bool is_nested = space != std::string::npos;
  if (!is_nested) public_commands_.push_back(name);
  CLI::App& parent = is_nested ? *app_.get_subcommand(name.substr(0, space)) : app_;
  CLI::App& command = *parent.add_subcommand(is_nested ? name.substr(space + 1) : name, summary);
  command.group("Commands")->footer("Example:\n  " + example);

  const auto read_threads = [this](const std::string& text) {
    common_.threads = static_cast<int>(parse_count("--threads", text, 1, kMostThreads));
  };
  const auto read_seed = [this](const std::string& text) {
    common_.seed = parse_count("--seed", text, 0, std::numeric_limits<uint64_t>::max());
  };
  for (CLI::Option* option : {
           add_value(command, "--target", "TARGET",
                     "cpu (default), cuda, opencl; or cpu:avx2, cuda:1, cuda:sm_90",
                     store_in(common_.target)),
           add_value(command, "--threads", "N", "CPU threads a kernel uses (default: every core)",
                     read_threads),
           add_value(command, "--db", "PATH", "The database (default: $STROP_DB, or strop.db)",
                     store_in(common_.database)),
           add_value(command, "--seed", "N", "Seed of the random choices (default: 0)", read_seed),
           command.add_flag("--json", common_.json, "Print one JSON document"),
           command.add_flag("--verbose", common_.verbose, "Explain decisions on standard error"),
       }) {
    option->group("Common options");
  }
  return command;
}

void CommandLine::add_kernel(CLI::App& command, const std::string& size_help, ShapeReader read) {
  add_value(command, "KERNEL", "", "A .tc file, or an op that `strop ops` lists",
            store_in(common_.kernel))
      ->required();
  add_value(command, "--kernel", "NAME", "One def of a file with several",
            store_in(common_.kernel_name));
  add_assignments(command, "--define", "NAME=VALUE",
                  "Fill {NAME} in the source, or set an op's parameter", common_.defines);
  add_repeated(command, "--size", "M=128,N=768", size_help, [this, read](const std::string& text) {
    std::ranges::move(read(text), std::back_inserter(common_.sizes));
  });
  add_constants(command, "An input that never changes, and so is packed once");
}

void CommandLine::add_selection(CLI::App& command) {
  add_value(command, "KERNEL", "", "Short for --kernel", store_in(common_.kernel_name));
  add_value(command, "--kernel", "NAME", "Only the kernel of this name",
            store_in(common_.kernel_name));
  add_repeated(
      command, "--workload", "ID", "Only this workload; repeat for several",
      [this](const std::string& text) {
        common_.workloads.push_back(static_cast<int64_t>(parse_count("--workload", text, 1)));
      });
  add_repeated(
      command, "--size", "M=128,N=1..768",
      "Only workloads with these sizes, or in these ranges; repeat for alternatives",
      [this](const std::string& text) { common_.size_filters.push_back(parse_size_ranges(text)); });
  add_cache(command, "Only workloads that were timed with this cache");
  add_constants(command, "Only workloads in which this input is constant");
  command.get_option("--target")->description("Only this target");
  command.get_option("--threads")->description("Only this thread count");
  hide(command, {"--seed"});
}

void CommandLine::add_schedule(CLI::App& command, const std::string& help) {
  add_value(command, "--schedule", "WHICH", help, store_in(common_.schedule));
}

void CommandLine::add_cache(CLI::App& command, const std::string& help) {
  add_value(command, "--cache", "warm|cold", help,
            [this](const std::string& text) { common_.cache = parse_cache_state(text); });
}

void CommandLine::add_trial(CLI::App& command) {
  add_value(command, "--trial", "ID", "Take the kernel, sizes, target and schedule from this trial",
            [this](const std::string& text) { common_.trial = parse_count("--trial", text, 1); });
  command.get_option("KERNEL")->required(false);
}

void CommandLine::add_address(CLI::App& command) {
  add_value(command, "--port", "N", "The dashboard's port; 0 picks a free one (default: 8080)",
            [this](const std::string& text) {
              serve_.port = static_cast<int>(parse_count("--port", text, 0, UINT16_MAX));
            });
  add_value(command, "--host", "ADDRESS",
            "Listen here, and ask for a token unless it is loopback (default: 127.0.0.1)",
            store_in(serve_.host));
}

void CommandLine::add_budget(CLI::App& command) {
  add_value(command, "--time", "DURATION", "In all, such as 90s or 8h (default: 1m a workload)",
            [this](const std::string& text) { tune_.seconds = parse_duration(text); });
  add_value(
      command, "--until", "TIME", "Be done by this local time, such as 07:00",
      [this](const std::string& text) { tune_.until = parse_moment(text, std::time(nullptr)); });
  add_value(command, "--trials", "N", "The most candidates to try for each workload",
            [this](const std::string& text) {
              tune_.trials = static_cast<int64_t>(parse_count("--trials", text, 1));
            });
  add_value(command, "--jobs", "N", "The most workloads to tune at once (default: 16)",
            [this](const std::string& text) {
              tune_.jobs = static_cast<int>(parse_count("--jobs", text, 1, INT32_MAX));
            });
}

void CommandLine::add_slurm(CLI::App& command) {
  add_value(command, "--slurm", "OPTIONS",
            "Tune as a Slurm job array, with these options of sbatch",
            [this, &command](const std::string& text) {
              slurm_.sbatch = sbatch_options(text);
              slurm_.arguments =
                  arguments_except(command, {"--slurm", "--slurm-jobs", "--time", "--until", "--db",
                                             "--json", "--verbose", "--serve", "--port", "--host"});
            });
  add_value(command, "--slurm-jobs", "N", "With --slurm, the most jobs in the array (default: 8)",
            [this](const std::string& text) { slurm_.jobs = parse_count("--slurm-jobs", text, 1); })
      ->needs("--slurm");
}

void CommandLine::add_constants(CLI::App& command, const std::string& help) {
  add_repeated(command, "--constant", "NAME", help, [this](const std::string& name) {
    common_.constants.insert(name);
  })->delimiter(',');
}

void CommandLine::add_check() {
  CLI::App& command = add_command("check", "Parse a kernel, infer its shapes, print its signature",
                                  "strop check matmul --size M=128,N=768,K=768",
                                  [this] { return check_command(common_); });
  add_kernel(command, "Values of some or all sizes");
  hide(command, {"--target", "--threads", "--db", "--seed", "--verbose", "--constant"});
}

void CommandLine::add_run() {
  CLI::App& command = add_command("run", "Run a kernel once, on .npy files",
                                  "strop run matmul --in A=a.npy --in B=b.npy --out C=c.npy",
                                  [this] { return run_command(common_, run_); });
  add_kernel(command, "Sizes that the inputs do not set");
  add_assignments(command, "--in", "NAME=VALUE", "An input: a .npy file, or a scalar's value",
                  run_.inputs);
  add_assignments(command, "--out", "NAME=FILE", "Save this output as .npy", run_.outputs);
  add_schedule(command, "best (default), default, naive, random:SEED or a file");
  hide(command, {"--seed"});
}

void CommandLine::add_show() {
  CLI::App& command = add_command("show", "Print one stage of a kernel's compilation",
                                  "strop show matmul --size M=128,N=768,K=768 --emit loops",
                                  [this] { return show_command(common_, show_); });
  add_kernel(command, "Values of some or all sizes");
  add_value(command, "--emit", "STAGE",
            "program, schedule (default), loops, llvm, asm, cuda, ptx or opencl",
            store_in(show_.stage));
  add_schedule(command, "best (default), default, naive, random:SEED or a file");
  add_trial(command);
  hide(command, {"--seed"});
}

void CommandLine::add_verify() {
  CLI::App& command = add_command("verify", "Check schedules against the reference interpreter",
                                  "strop verify matmul --size M=17,N=33,K=65 --schedules 10",
                                  [this] { return verify_command(common_, verify_); });
  add_kernel(command, "A shape to check, or a range as in M=1..512; repeat for several",
             shapes_in_range);
  add_value(
      command, "--schedules", "N", "How many random schedules (default: 20)",
      [this](const std::string& text) { verify_.schedules = parse_count("--schedules", text, 1); });
  add_schedule(command, "Check this one: best, default, naive, random:SEED or a file");
  add_assignments(command, "--in", "NAME=VALUE", "Real data for an input", verify_.inputs);
  add_trial(command);
}

void CommandLine::add_tune() {
  CLI::App& command =
      add_command("tune", "Search for the fastest schedules of a kernel or a plan",
                  "strop tune matmul --size M=128,N=3072,K=768 --time 2m", [this] {
                    const auto tune = [this] {
                      return slurm_.sbatch ? slurm_command(common_, tune_, slurm_)
                                           : tune_command(common_, tune_);
                    };
                    return serves_while_tuning_ ? serve_beside(common_, serve_, tune) : tune();
                  });
  add_kernel(command, "A shape to tune, or a range as in M=1..512; repeat for several",
             shapes_in_range);
  command.get_option("KERNEL")->description("A .tc file, an op of `strop ops`, or a .json plan");
  add_budget(command);
  add_slurm(command);
  command.add_flag("--dry-run", tune_.dry_run, "List the workloads and their shares, and stop");
  add_value(command, "--shard", "I/N", "One job's part of the plan",
            [this](const std::string& text) { tune_.shard = parse_shard(text); });
  hide(command, {"--shard"});
  add_value(command, "--strategy", "NAME", "evolutionary (default), random or exhaustive",
            store_in(tune_.strategy));
  add_cache(command, "cold takes the tensors out of the caches before each call (default: warm)");
  add_assignments(command, "--in", "NAME=VALUE", "Real data for an input", tune_.inputs);
  command.add_flag("--serve", serves_while_tuning_, "Serve the dashboard meanwhile, and after");
  add_address(command);
  for (const char* flag : {"--port", "--host"}) command.get_option(flag)->needs("--serve");
  command.get_option("--dry-run")->excludes("--serve");
}

void CommandLine::add_best() {
  CLI::App& command =
      add_command("best", "List the best trial of each workload",
                  "strop best --kernel matmul --json", [this] { return best_command(common_); });
  add_selection(command);
  hide(command, {"--verbose"});
}

void CommandLine::add_log() {
  CLI::App& command = add_command("log", "List every trial", "strop log --size M=128 --limit 20",
                                  [this] { return log_command(common_, log_); });
  add_selection(command);
  hide(command, {"--verbose"});
  add_value(command, "--limit", "N", "Only the newest N", [this](const std::string& text) {
    log_.limit = static_cast<int64_t>(parse_count("--limit", text));
  });
}

void CommandLine::add_explain() {
  CLI::App& command =
      add_command("explain", "Say what bounds a trial, or each workload's best",
                  "strop explain matmul --size M=128", [this] { return explain_command(common_); });
  add_selection(command);
  hide(command, {"--verbose"});
  add_value(command, "--trial", "ID", "This trial, and not the best",
            [this](const std::string& text) { common_.trial = parse_count("--trial", text, 1); });
}

void CommandLine::add_export() {
  CLI::App& command = add_command("export", "Write a C library of the best schedules",
                                  "strop export --out dist --name kernels", [this] {
                                    if (export_.manifest)
                                      refuse_selection(*app_.get_subcommand("export"));
                                    return export_command(common_, export_);
                                  });
  add_value(command, "--out", "DIR", "Where to write it (default: dist)",
            store_in(export_.directory));
  add_value(command, "--name", "LIB", "Names its files and symbols (default: kernels)",
            store_in(export_.name));
  add_selection(command);
  add_value(command, "--from", "MANIFEST", "Build an earlier export again, with no database",
            store_in(export_.manifest));
}

void CommandLine::add_serve() {
  CLI::App& command =
      add_command("serve", "Serve the dashboard, for a browser", "strop serve --port 8080",
                  [this] { return serve_command(common_, serve_); });
  add_address(command);
  hide(command, {"--target", "--threads", "--seed", "--verbose"});
}

void CommandLine::add_report() {
  CLI::App& command = add_command("report", "Write the dashboard as one HTML file",
                                  "strop report --out report.html",
                                  [this] { return report_command(common_, report_); });
  add_value(command, "--out", "FILE", "Where to write it (default: report.html)",
            store_in(report_.path));
  hide(command, {"--target", "--threads", "--seed", "--verbose"});
}

void CommandLine::add_db() {
  app_.add_subcommand("db", "Merge, check, dump or load databases")
      ->group("Commands")
      ->footer("Example:\n  strop db check\n\n`strop db COMMAND --help` describes a command.")
      ->require_subcommand(0, 1);
  public_commands_.emplace_back("db");
  actions_["db"] = []() -> int {
    throw InputError("`strop db` needs one of `merge`, `check`, `dump` and `load`");
  };

  CLI::App& merge = add_command("db merge", "Add other databases' records to --db",
                                "strop db merge laptop.db server.db --db all.db",
                                [this] { return db_merge_command(common_, db_); });
  merge.add_option("SOURCE", db_.sources, "A database, which is only read")->required();
  CLI::App& check =
      add_command("db check", "Name each damaged record", "strop db check --db all.db",
                  [this] { return db_check_command(common_); });
  add_value(check, "PATH", "", "Short for --db PATH", store_in(common_.database))->excludes("--db");
  CLI::App& dump =
      add_command("db dump", "Print every record, as JSON Lines", "strop db dump > trials.jsonl",
                  [this] { return db_dump_command(common_); });
  hide(dump, {"--json"});
  CLI::App& load =
      add_command("db load", "Merge JSON Lines into --db", "strop db load trials.jsonl --db all.db",
                  [this] { return db_load_command(common_, db_); });
  load.add_option("FILE", db_.sources, "What `strop db dump` printed; - is standard input")
      ->required();
  for (CLI::App* command : {&merge, &check, &dump, &load}) {
    hide(*command, {"--target", "--threads", "--seed", "--verbose"});
  }
}

void CommandLine::add_devices() {
  hide(add_command("devices", "List this machine's processor and GPUs, and what is missing",
                   "strop devices --threads 1", [this] { return devices_command(common_); }),
       {"--db", "--seed", "--verbose"});
}

void CommandLine::add_ops() {
  CLI::App& command =
      add_command("ops", "List the library's ops, or print one's source",
                  "strop ops conv2d --define stride=2", [this] { return ops_command(common_); });
  add_value(command, "NAME", "", "The op to print", store_in(common_.kernel));
  add_assignments(command, "--define", "NAME=VALUE", "Set one of its parameters", common_.defines);
  hide(command, {"--target", "--threads", "--db", "--seed", "--verbose"});
}

void CommandLine::require_command(const std::string& word) const {
  if (word.starts_with('-') || actions_.contains(word)) return;
  throw InputError("there is no command `{}`; {}", word, suggest(word, public_commands_));
}

int CommandLine::dispatch(int argc, const char* const* argv) {
  std::vector<const char*> arguments(argv, argv + argc);
  if (argc > 1 && std::string_view(argv[1]) == "help") {
    arguments.erase(arguments.begin() + 1);
    arguments.push_back("--help");
  }
  if (argc > 1) require_command(arguments[1]);
  try {
    app_.parse(argc, arguments.data());
  } catch (const CLI::Success& request) {  // For the help or the version.
    return app_.exit(request);
  } catch (const CLI::ParseError& error) {
    std::vector<std::string> words = chosen_words(app_);
    words.emplace_back("--help");
    throw InputError("{}\n  `strop {}` shows the usage", usage_mistake(app_, error),
                     join(words, " "));
  }
  if (app_.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app_.help());
    return kExitBadInput;
  }
  return actions_.at(join(chosen_words(app_), " "))();
}

}  // namespace

int dispatch(int argc, const char* const* argv) { return CommandLine().dispatch(argc, argv); }

}  // namespace strop::cli
