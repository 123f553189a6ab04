#include "tests/property/trial.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "core/compile/kernel.h"
#include "core/frontend/notation.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/print.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "search/space/dice.h"
#include "search/space/random_schedule.h"
#include "tests/property/shrink.h"
#include "tests/property/targets.h"

namespace strop {
namespace {

constexpr auto kAwkwardSizes =
    std::to_array<int64_t>({1, 2, 3, 4, 5, 7, 7, 8, 9, 9, 11, 13, 15, 16, 17, 17, 23, 31, 33});

[[noreturn]] void report_and_exit(const std::function<std::string()>& work, int output) {
  constexpr unsigned kDeadlineSeconds = 120;
  alarm(kDeadlineSeconds);
  std::string report;
  try {
    report = work();
  } catch (const std::exception& error) {
    report = fmt::format("it threw: {}", error.what());
  }
  _exit(write(output, report.data(), report.size()) == std::ssize(report) ? 0 : 1);
}

std::string describe(const Target& target) {
  if (target.gpu) return target.name();
  return fmt::format("{} threads, {}-byte vectors, masking {}", target.threads,
                     target.isa.vector_bytes, static_cast<int>(target.isa.masking));
}

}  // namespace

uint64_t setting(const char* name, uint64_t fallback) {
  const char* text = std::getenv(name);
  return text == nullptr ? fallback : std::stoull(text);
}

std::string run_isolated(const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw Error("cannot make a pipe: {}", std::strerror(errno));
  const auto [input, output] = ends;
  const pid_t child = fork();
  if (child < 0) throw Error("cannot fork: {}", std::strerror(errno));
  if (child == 0) report_and_exit(work, output);

  close(output);
  std::string report;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(input, chunk.data(), chunk.size())) > 0;) {
    report.append(chunk.data(), count);
  }
  close(input);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) return fmt::format("it died: {}", strsignal(WTERMSIG(status)));
  return status == 0 ? report : fmt::format("it exited with {}", WEXITSTATUS(status));
}

std::string fault_of(const Verdict& verdict) {
  return verdict.ok ? std::string() : "wrong: " + verdict.message;
}

std::string try_on_processor(const PropertyCase& subject) {
  Kernel kernel(compile_object(subject.program, subject.steps, subject.target));
  strop_set_threads(subject.target.threads);
  // Packing may see the constant inputs and their sizes alone, and a call only the others.
  const auto only = [&](bool constant, std::span<void* const> all) {
    std::vector<void*> some(all.begin(), all.end());
    for (size_t i = 0; i < some.size(); ++i) {
      if (subject.program.parameters[i].constant != constant) some[i] = nullptr;
    }
    return some;
  };
  const KernelCall call = [&](auto pointers, auto sizes) {
    return kernel(only(false, pointers), sizes);
  };
  const KernelCall pack = [&](auto pointers, auto sizes) {
    std::vector<int64_t> known(sizes.begin(), sizes.end());
    for (size_t i = 0; i < known.size(); ++i) {
      if (!shapes_constant_input(subject.program, subject.program.sizes[i])) known[i] = 0;
    }
    return kernel.pack(only(true, pointers), known);
  };
  Checker checker(subject.program, subject.sizes, {}, subject.seed);
  return fault_of(checker.check(call, Rigor::Thorough, HUGE_VAL, pack));
}

PropertyCase draw_case(const Program& program, uint64_t seed, const std::optional<Target>& target) {
  Dice dice(~seed);  // The kernel and the schedule draw from `seed` itself.
  PropertyCase drawn{.seed = seed, .text = to_string(program), .symbolic = dice.percent(40)};
  for (const Var size : program.sizes) {
    drawn.sizes[program.name_of(size)] = dice.percent(4) ? 0 : dice.pick(kAwkwardSizes);
  }
  drawn.target = target ? *target : dice.pick(vector_shapes(dice.between(1, 3)));
  drawn.program = drawn.symbolic ? program : specialize(program, drawn.sizes);
  const uint64_t schedule_seed = dice.below(SIZE_MAX);
  for (Parameter& parameter : drawn.program.parameters) {
    parameter.constant = !parameter.written && !parameter.scalar && dice.percent(30);
  }
  drawn.steps = random_schedule(drawn.program, drawn.target, schedule_seed);
  drawn.general = with_constant_inputs(program, constant_inputs(drawn.program));
  return drawn;
}

PropertyCase draw_case(const std::string& notation, uint64_t seed,
                       const std::optional<Target>& target) {
  PropertyCase drawn = draw_case(parse_notation({"kernel.tc", notation}).at(0), seed, target);
  drawn.text = notation;
  return drawn;
}

std::string find_fault(PropertyCase property_case, const Trial& trial) {
  const auto check = [&](const PropertyCase& subject) {
    return run_isolated([&] { return trial(subject); });
  };
  std::string fault = check(property_case);
  if (fault.empty()) return fault;

  property_case = shrink(std::move(property_case), [&](const PropertyCase& smaller) {
    const std::string still = check(smaller);
    if (!still.empty()) fault = still;
    return !still.empty();
  });

  std::string sizes;
  for (const auto& [name, value] : property_case.sizes) sizes += fmt::format(" {}={}", name, value);
  for (const std::string& name : constant_inputs(property_case.program))
    sizes += ", constant " + name;
  return fmt::format("seed {}: {}\n{}{} sizes{}; {}\n{}", property_case.seed, fault,
                     property_case.text, property_case.symbolic ? "symbolic" : "constant", sizes,
                     describe(property_case.target), to_string(property_case.steps));
}

}  // namespace strop
