// Times an exported library beside its peers, on one thread count. `tools/benchmark` drives it.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "core/frontend/notation.h"
#include "core/frontend/ops.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/target/host.h"
#include "measure/limits.h"
#include "measure/stopwatch.h"
#include "tools/bench/comparison.h"
#include "tools/bench/table.h"

namespace strop::bench {
namespace {

constexpr const char* kUsage =
    "usage: strop_bench [--filter REGEX] [--short] --list\n"
    "       strop_bench [--filter REGEX] [--short] --export DIR [--peers PREFIX] [--threads N]\n"
    "                   [--seconds S] [--benchmark_out=FILE.json]";

struct Options {
  std::string filter;
  bool short_suite = false;
  bool list = false;
  std::string export_directory;
  std::string peers_prefix;
  int threads = 1;
  double seconds = 3;
};

Options parse_options(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string flag = argv[i];
    const auto value = [&] {
      return ++i < argc ? argv[i] : throw InputError("{} needs a value", flag);
    };
    if (flag == "--short") {
      options.short_suite = true;
    } else if (flag == "--list") {
      options.list = true;
    } else if (flag == "--filter") {
      options.filter = value();
    } else if (flag == "--export") {
      options.export_directory = value();
    } else if (flag == "--peers") {
      options.peers_prefix = value();
    } else if (flag == "--threads") {
      options.threads = std::atoi(value());
    } else if (flag == "--seconds") {
      options.seconds = std::atof(value());
    } else {
      throw InputError("unknown argument `{}`\n{}", flag, kUsage);
    }
  }
  if (!options.list && options.export_directory.empty()) throw InputError(kUsage);
  return options;
}

/// What `strop tune` takes for the kernel: an op's name or a file.
std::string kernel_argument(const Case& item) {
  if (item.is_elementwise()) return item.kernel();
  return fmt::format("{}/examples/{}.tc", STROP_SOURCE_DIR, item.kernel());
}

Program program_of(const Case& item) {
  const std::string kernel = kernel_argument(item);
  return specialize(
      item.is_elementwise() ? op_program(kernel) : parse_notation(read_source(kernel)).front(),
      item.sizes());
}

/// A line for each case: the value of `strop tune`'s `--size`, then its kernel.
void list_cases(const std::vector<Case>& cases) {
  for (const Case& item : cases) {
    std::vector<std::string> sizes;
    for (const auto& [name, value] : item.sizes())
      sizes.push_back(fmt::format("{}={}", name, value));
    fmt::print("{} {}\n", join(sizes, ","), kernel_argument(item));
  }
}

/// Each benchmark is one Google Benchmark iteration that holds all of a case's paired rounds.
class Suite {
 public:
  explicit Suite(const Options& options)
      : seconds_(options.seconds),
        cores_(options.threads),
        limits_(measure_limits(parse_target("cpu", options.threads))),
        strop_(load_export(options.export_directory, options.threads)) {
    // OpenBLAS is bound first, as MKL puts its own BLAS symbols in the global scope.
    add_peer("OpenBLAS", load_openblas);
    add_peer("MKL", [&] { return load_mkl(options.peers_prefix); });
    add_peer("oneDNN", [&] { return load_onednn(options.peers_prefix); });
    add_peer("SLEEF", [&] { return load_sleef(options.threads); });
  }

  /// Returns whether every case ran.
  bool run(const std::vector<Case>& cases) {
    for (const Case& item : cases) {
      add_benchmark(item.name(), [this, item](benchmark::State& state) { time_case(item, state); });
    }
    if (cores_.count() > 1) {
      add_benchmark("fork and join", [this](benchmark::State& state) {
        fork_and_join_ = fork_and_join_seconds(cores_, seconds_ / 3);
        state.SetIterationTime(*fork_and_join_);
      });
    }
    benchmark::ConsoleReporter progress(benchmark::ConsoleReporter::OO_None);
    progress.SetOutputStream(&std::cerr);
    const double others_before = seconds_used_by_others();
    const Stopwatch stopwatch;
    benchmark::RunSpecifiedBenchmarks(&progress);
    others_load_ = std::max(0.0, seconds_used_by_others() - others_before) / stopwatch.seconds();
    return failures_.empty();
  }

  void print_report() const {
    fmt::print("### {} thread{} of {}\n\n", cores_.count(), cores_.count() == 1 ? "" : "s",
               host_cpu_name());
    fmt::print("- Measured limits: {:.1f} GFLOP/s, and {:.1f} GB/s from memory\n",
               1e-9 * limits_.operations_per_second,
               1e-9 * limits_.bandwidths.back().bytes_per_second);
    fmt::print("- Other processes meanwhile used {:.0f}% of a core\n", 100 * others_load_);
    fmt::print("- {}: {}\n{}{}\n", strop_->name(), strop_->description(), peer_notes_, failures_);
    fmt::print("A ratio is the peer's time over Strop's: above 1, Strop is faster.\n\n");
    std::vector<std::string> names;
    for (const auto& peer : peers_) names.push_back(peer->name());
    fmt::print("{}\n", format_tables(rows_, names));
    if (fork_and_join_) {
      fmt::print("| Thread pool | Time |\n| --- | ---: |\n| Fork and join | {} |\n\n",
                 format_seconds(*fork_and_join_));
    }
  }

 private:
  void add_peer(const char* name, const std::function<std::unique_ptr<Contender>()>& load) {
    try {
      std::unique_ptr<Contender> peer = load();
      peer_notes_ += fmt::format("- {}: {}\n", name, peer->description());
      peers_.push_back(std::move(peer));
    } catch (const Error& error) {
      peer_notes_ += fmt::format("- {} did not run: {}\n", name, error.what());
    }
  }

  void add_benchmark(const std::string& name, const std::function<void(benchmark::State&)>& body) {
    const auto guarded = [this, name, body](benchmark::State& state) {
      try {
        while (state.KeepRunning()) body(state);
      } catch (const Error& error) {
        failures_ += fmt::format("- FAILED {}: {}\n", name, error.what());
        state.SkipWithError(error.what());
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), guarded)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }

  void time_case(const Case& item, benchmark::State& state) {
    const Program program = program_of(item);
    const Comparison result = compare(item, *strop_, peers_, cores_, seconds_);
    rows_.push_back({item, result, count_work(program), roofline_seconds(limits_, program)});
    state.SetIterationTime(result.seconds);
    for (const auto& [name, peer] : result.peers) state.counters[name] = peer.ratio;
  }

  double seconds_;
  Cores cores_;
  Limits limits_;
  std::unique_ptr<Contender> strop_;
  std::vector<std::unique_ptr<Contender>> peers_;
  std::string peer_notes_;
  std::string failures_;
  std::vector<Row> rows_;
  double others_load_ = 0;
  std::optional<double> fork_and_join_;
};

int run(const Options& options) {
  const std::vector<Case> cases = select_cases(options.filter, options.short_suite);
  if (options.list) {
    list_cases(cases);
    return 0;
  }
  Suite suite(options);
  const bool complete = suite.run(cases);
  suite.print_report();
  return complete ? 0 : 1;
}

}  // namespace
}  // namespace strop::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    return strop::bench::run(strop::bench::parse_options(argc, argv));
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return dynamic_cast<const strop::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
