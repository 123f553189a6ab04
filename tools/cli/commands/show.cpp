#include <algorithm>

#include "core/codegen/llvm/emit.h"
#include "core/compile/gpu_code.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "core/support/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/schedule_choice.h"
#include "tools/cli/commands/stored_trial.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/workload.h"
#include "tools/cli/input/sizes.h"

namespace strop::cli {
namespace {

void require_known_stage(const std::string& stage) {
  const std::vector<std::string> stages{"program", "schedule", "loops", "llvm",
                                        "asm",     "cuda",     "ptx",   "opencl"};
  if (std::ranges::find(stages, stage) != stages.end()) return;
  throw InputError("--emit {} is unknown; the stages are {}", stage, quoted_list(stages));
}

/// The one of `cpu`, `cuda` and `opencl` that has the stage. Empty if all do.
std::optional<std::string> family_of(const std::string& stage) {
  if (stage == "llvm" || stage == "asm") return "cpu";
  if (stage == "cuda" || stage == "ptx") return "cuda";
  if (stage == "opencl") return "opencl";
  return std::nullopt;
}

Target choose_target_for(const std::string& stage, CommonOptions common) {
  const std::optional<std::string> family = family_of(stage);
  if (!common.target) common.target = family;
  const Target target = common.trial ? load_trial(common).target : choose_target(common);
  if (family && !target.name().starts_with(*family)) {
    throw InputError("--emit {} is for the target `{}`, not `{}`", stage, *family, *common.target);
  }
  return target;
}

/// Compiles as far as the stage and no further.
std::string stage_text(const std::string& stage, const Program& program, const Sizes& sizes,
                       const Target& target, const CommonOptions& common) {
  const Program sized = specialize(program, sizes);
  if (stage == "program") return to_string(sized);

  const Steps steps = choose_schedule(program, sizes, target, common);
  if (stage == "schedule") return to_string(steps);
  if (stage == "cuda" || stage == "opencl") return gpu_source(sized, steps, target);
  if (stage == "ptx") return compile_for_gpu(sized, steps, target).ptx;

  const Function function = lower(sized, steps, target);
  if (stage == "loops") return to_string(function);

  // The prefix keeps a kernel called `exp` apart from the C library's function.
  return emit_kernel(function, target, "strop_" + program.name,
                     stage == "llvm" ? CodeFormat::LlvmIr : CodeFormat::Assembly);
}

}  // namespace

int show_command(const CommonOptions& given, const ShowOptions& options) {
  const CommonOptions common = with_flags_of_trial(given);
  require_known_stage(options.stage);
  const Program program = choose_program(common);
  const Target target = choose_target_for(options.stage, common);
  const Sizes sizes = single_shape(common.sizes);
  require_known_sizes(program, sizes);

  const std::string text = stage_text(options.stage, program, sizes, target, common);
  if (common.json) {
    print_json(Json::object({{"kernel", program.name},
                             {"sizes", sizes},
                             {"target", target.name()},
                             {"threads", target.threads},
                             {"emit", options.stage},
                             {"text", text}}));
  } else {
    fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  }
  return kExitDone;
}

}  // namespace strop::cli
