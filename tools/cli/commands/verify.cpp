#include <algorithm>
#include <functional>

#include "core/compile/kernel.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "core/support/text.h"
#include "measure/checker.h"
#include "measure/device_check.h"
#include "measure/status.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/schedule_choice.h"
#include "tools/cli/commands/stored_trial.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/common/workload.h"
#include "tools/cli/input/sizes.h"
#include "ui/progress_line.h"
#include "ui/terminal_text.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

constexpr uint64_t kDefaultSchedules = 20;

/// Checks schedules of one kernel, and keeps the score.
class Verifier {
 public:
  Verifier(const CommonOptions& common, const VerifyOptions& options)
      : common_(common),
        options_(options),
        program_(choose_program(common)),
        target_(choose_runnable_target(common)),
        inputs_(load_inputs(program_, options.inputs)) {
    if (target_.gpu) device_.emplace(target_.gpu->api, target_.gpu->ordinal);
  }

  void check_all() {
    const uint64_t count = common_.schedule ? 1 : options_.schedules.value_or(kDefaultSchedules);
    ProgressLine progress(stderr);
    strop_set_threads(target_.threads);
    for (const Sizes& sizes : choose_shapes(program_, inputs_, common_)) {
      require_room_to_check(specialize(program_, sizes));
      Checker checker(program_, sizes, inputs_, common_.seed, target_);
      for (uint64_t i = 0; i < count; ++i) {
        progress.update(
            fmt::format("{}: schedule {} of {}", describe_shape(program_, sizes), i + 1, count));
        CommonOptions flags = common_;
        if (!flags.schedule) flags.schedule = fmt::format("random:{}", common_.seed + i);
        check_one(checker, sizes, flags, progress);
        if (device_lost_) return;
      }
    }
  }

  /// Prints the score, and returns the exit status.
  int report() const {
    const std::string checked = format_count(checked_, "schedule");
    if (common_.json) {
      print_json(Json::object({{"kernel", program_.name},
                               {"target", target_.name()},
                               {"threads", target_.threads},
                               {"ok", failures_.empty()},
                               {"checked", checked_},
                               {"worst_error", worst_error_},
                               {"failures", failures_}}));
    } else if (failures_.empty()) {
      fmt::print("{}: {} matched the reference; the worst error was {:.1f}% of its tolerance\n",
                 program_.name, checked, 100 * worst_error_);
    } else {
      fmt::print("{}: {} of {} failed\n", program_.name, failures_.size(), checked);
    }
    return failures_.empty() ? kExitDone : kExitFailed;
  }

 private:
  void check_one(Checker& checker, const Sizes& sizes, const CommonOptions& flags,
                 ProgressLine& progress) {
    const std::string& choice = flags.schedule.value();
    const Steps steps = choose_schedule(program_, sizes, target_, flags);
    if (common_.verbose) progress.note(fmt::format("# {}\n{}", choice, to_string(steps)));

    const std::string command = reproducing_command(sizes, choice);
    const auto describe_failure = [&](std::string_view cause) {
      return fmt::format("strop: error: schedule {} failed: {}\n  to see it again: {}", choice,
                         cause, command);
    };
    const CrashReport crash_report(describe_failure("it crashed"));
    const Verdict verdict = judge(checker, sizes, steps);
    ++checked_;
    worst_error_ = std::max(worst_error_, verdict.worst_error);
    if (verdict.ok) return;

    progress.note(describe_failure(verdict.message));
    failures_.push_back(Json::object({{"sizes", sizes},
                                      {"schedule", to_string(steps)},
                                      {"message", verdict.message},
                                      {"command", command}}));
  }

  Verdict judge(Checker& checker, const Sizes& sizes, const Steps& steps) {
    try {
      const std::string object = compile_object(specialize(program_, sizes), steps, target_);
      if (device_) {
        return check_on_device(checker, GpuKernel(object, *device_), *device_, Rigor::Thorough);
      }
      const Kernel kernel(object);
      return checker.check(std::cref(kernel), Rigor::Thorough);
    } catch (const CandidateFailure& failure) {
      device_lost_ = failure.status == TrialStatus::Crash;
      return {.ok = false, .message = failure.what()};
    } catch (const InputError&) {
      throw;
    } catch (const Error& error) {  // Of the compiler or of a driver.
      return {.ok = false, .message = error.what()};
    }
  }

  std::string reproducing_command(const Sizes& sizes, const std::string& schedule) const {
    if (common_.trial) {
      return fmt::format("strop verify --trial {} --seed {} --db {}", *common_.trial, common_.seed,
                         shell_word(common_.database));
    }
    std::vector<std::string> words{"strop", "verify", shell_word(common_.kernel)};
    const auto add = [&](const std::string& flag, const std::string& value) {
      if (!value.empty()) words.push_back(flag + " " + shell_word(value));
    };
    add("--kernel", common_.kernel_name);
    for (const auto& [name, value] : common_.defines)
      add("--define", fmt::format("{}={}", name, value));
    for (const auto& [name, value] : options_.inputs)
      add("--in", fmt::format("{}={}", name, value));
    for (const std::string& name : common_.constants) add("--constant", name);
    add("--size", format_sizes(sizes, size_names(program_)));
    add("--target", target_.gpu ? common_.target.value() : target_.name());
    if (!target_.gpu) add("--threads", std::to_string(target_.threads));
    add("--seed", std::to_string(common_.seed));
    add("--schedule", schedule);
    if (schedule == "best") add("--db", common_.database);
    return join(words, " ");
  }

  const CommonOptions& common_;
  const VerifyOptions& options_;
  Program program_;
  Target target_;
  Tensors inputs_;
  std::optional<Device> device_;
  bool device_lost_ = false;  ///< After a fault, this process can check no more on it.

  int64_t checked_ = 0;
  double worst_error_ = 0;
  std::vector<Json> failures_;
};

}  // namespace

int verify_command(const CommonOptions& given, const VerifyOptions& options) {
  const CommonOptions common = with_flags_of_trial(given);
  if (common.schedule && options.schedules) {
    throw InputError(
        "give --schedule to check one schedule, or --schedules for several random ones");
  }
  Verifier verifier(common, options);
  verifier.check_all();
  return verifier.report();
}

}  // namespace strop::cli
