#include "core/export/verifier.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "core/export/loaded_library.h"
#include "core/export/manifest.h"
#include "core/export/self_test_cases.h"
#include "core/ir/sizes_text.h"
#include "core/support/error.h"
#include "core/support/process.h"
#include "core/target/family.h"
#include "core/target/host.h"

namespace strop {
namespace {

// What a call may cost an export. The self-test has no such limits.
constexpr double kMostBytes = 1 << 30;
constexpr double kMostTunedSeconds = 2;
constexpr double kMostUntimedOperations = 1e10;

constexpr unsigned kSecondsOfAHang = 300;

// The checks leave a log, in which each line starts with one of these. A driver may print others.
constexpr std::string_view kCall = "call: ";
constexpr std::string_view kRight = "right: ";
constexpr std::string_view kUnchecked = "unchecked: ";
constexpr std::string_view kWrong = "wrong: ";
using Log = std::function<void(std::string_view kind, std::string_view text)>;

/// A library reads its widest instruction set from the environment, as it is loaded.
class ScopedIsaLimit {
 public:
  explicit ScopedIsaLimit(const Isa& isa) {
    if (const char* value = std::getenv(kVariable)) earlier_ = value;
    setenv(kVariable, full_name(isa).c_str(), 1);
  }
  ScopedIsaLimit(const ScopedIsaLimit&) = delete;
  ~ScopedIsaLimit() { earlier_ ? setenv(kVariable, earlier_->c_str(), 1) : unsetenv(kVariable); }

 private:
  static constexpr const char* kVariable = "STROP_MAX_ISA";
  std::optional<std::string> earlier_;
};

/// The context of a TestFunction.
struct Callee {
  ExportedFunction function;
  size_t parameters;
  size_t sizes;
};

const Callee& callee_of(const TestCall* call) { return *static_cast<const Callee*>(call->context); }

ExportedFunction::Weights* weights_of(const TestCall* call) {
  return static_cast<ExportedFunction::Weights*>(call->weights);
}

int call_function(TestCall* call) {
  const auto& [function, parameters, sizes] = callee_of(call);
  return function({call->arguments, parameters}, {call->sizes, sizes}, call->queue,
                  call->weights != nullptr ? weights_of(call)->get() : nullptr);
}

int pack_weights(TestCall* call) {
  const auto& [function, parameters, sizes] = callee_of(call);
  call->weights = new ExportedFunction::Weights;
  return function.try_pack({call->arguments, parameters}, {call->sizes, sizes}, *weights_of(call));
}

void free_weights(TestCall* call) { delete weights_of(call); }

bool is_too_large(const Program& program, const TestShape& shape) {
  const Work work = count_work(specialize(program, shape.sizes));
  return work.bytes > kMostBytes || (shape.seconds > 0 ? shape.seconds > kMostTunedSeconds
                                                       : work.operations > kMostUntimedOperations);
}

class LibraryChecker {
 public:
  LibraryChecker(const std::string& manifest, std::string shared, Log log)
      : library_(read_manifest(manifest).library),
        names_{library_.name},
        shared_(std::move(shared)),
        log_(std::move(log)) {}

  void check_all() {
    for (const LibraryKernel& kernel : library_.kernels) check_function(kernel);
  }

 private:
  /// By shape. Each instruction set is given the same data, and must give the same values.
  using Cases = std::map<Sizes, CaseTable>;

  void check_function(const LibraryKernel& kernel) {
    FunctionTable table(kernel, names_);
    Cases cases;
    for (const CpuCode& code : cpu_codes(kernel, library_)) {
      if (host_runs(kernel.gpu ? baseline_of(code.isa) : code.isa)) {
        check_code(kernel, code, table.function, cases);
      } else {
        announce(kernel, code, "");
        log_(kUnchecked, "this processor does not run that code");
      }
    }
  }

  void check_code(const LibraryKernel& kernel, const CpuCode& code, TestFunction& function,
                  Cases& cases) {
    const Program& program = kernel.program;
    const std::vector<TestShape> shapes = choose_test_shapes(program, {&code, 1});
    announce(kernel, code, "");
    const LoadedLibrary& loaded = load(code.isa);
    if (shapes.empty()) log_(kUnchecked, "no sizes that suit it were found");

    const TestLibrary library{
        reinterpret_cast<void (*)(int)>(loaded.symbol(names_.set_threads())),
        reinterpret_cast<const char* (*)(int)>(loaded.symbol(names_.error_string()))};
    const Callee callee{{loaded, names_, kernel}, program.parameters.size(), program.sizes.size()};
    function.context = &callee;
    function.call = call_function;
    if (takes_weights(kernel)) {
      function.pack = pack_weights;
      function.unpack = free_weights;
    }
    for (const TestShape& shape : shapes) {
      announce(kernel, code, format_sizes(shape.sizes, size_names(program)));
      if (is_too_large(program, shape)) {
        log_(kUnchecked, "it is too large to run here, and is left to the self-test");
        continue;
      }
      TestCase test = cases.try_emplace(shape.sizes, kernel, function, shape).first->second.test();
      test.threads = shape.threads;
      report(self_test_check(&library, &test));
    }
    function.context = nullptr;
  }

  const LoadedLibrary& load(const Isa& isa) {
    const ScopedIsaLimit limit(isa);
    return copies_.try_emplace(full_name(isa), shared_).first->second;
  }

  void announce(const LibraryKernel& kernel, const CpuCode& code, const std::string& shape) const {
    log_(kCall, fmt::format("{}{}{} for {}", names_.function(kernel), shape.empty() ? "" : " ",
                            shape, Target{.isa = code.isa, .gpu = kernel.gpu}.name()));
  }

  void report(const TestOutcome& outcome) const {
    switch (outcome.verdict) {
      case kTestPassed: return log_(kRight, "");
      case kTestUnchecked: return log_(kUnchecked, outcome.message);
      case kTestFailed: return log_(kWrong, outcome.message);
    }
  }

  Library library_;
  LibraryNames names_;
  std::string shared_;
  Log log_;
  std::map<std::string, LoadedLibrary> copies_;  ///< By the instruction set of each.
};

/// Empty if the child ended well.
std::string describe_end(const ProcessOutcome& child) {
  if (WIFSIGNALED(child.status)) {
    const int signal = WTERMSIG(child.status);
    if (signal == SIGALRM) return fmt::format("it did not return in {} seconds", kSecondsOfAHang);
    return fmt::format("it ended with the signal `{}`", strsignal(signal));
  }
  if (child.status == 0) return "";
  const std::string said = child.err.substr(0, child.err.find_last_not_of('\n') + 1);
  return said.empty() ? fmt::format("it exited with {}", WEXITSTATUS(child.status)) : said;
}

/// `bad_end` is blamed on the last call.
Verification read_log(const std::string& log, const std::string& bad_end) {
  Verification verification;
  std::string call = "the library";
  const auto failure = [&](std::string_view cause) {
    return Error("nothing was exported, as {} failed its check: {}", call, cause);
  };
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kCall)) call = line.substr(kCall.size());
    if (line.starts_with(kRight)) ++verification.right;
    if (line.starts_with(kWrong)) throw failure(line.substr(kWrong.size()));
    if (line.starts_with(kUnchecked)) {
      verification.unchecked.push_back({call, line.substr(kUnchecked.size())});
    }
  }
  if (!bad_end.empty()) throw failure(bad_end);
  return verification;
}

}  // namespace

Verification verify_library(const std::string& manifest, const std::string& shared,
                            const std::string& program) {
  if (!program.empty()) {
    const ProcessOutcome child =
        run_process({program, "verifier", manifest, shared}, [] { return false; }).value();
    return read_log(child.out, describe_end(child));
  }
  std::string log;
  LibraryChecker(manifest, shared, [&](std::string_view kind, std::string_view text) {
    log += fmt::format("{}{}\n", kind, text);
  }).check_all();
  return read_log(log, "");
}

int run_verifier(const std::string& manifest, const std::string& shared) {
  std::signal(SIGALRM, SIG_DFL);
  LibraryChecker(manifest, shared, [](std::string_view kind, std::string_view text) {
    alarm(kSecondsOfAHang);
    fmt::print("\n{}{}\n", kind, text);
    std::fflush(stdout);
  }).check_all();
  return 0;
}

}  // namespace strop
