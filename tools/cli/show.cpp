#include <algorithm>

#include "core/codegen/llvm/emit.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "core/support/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/input/sizes.h"
#include "tools/cli/output.h"
#include "tools/cli/schedule_choice.h"
#include "tools/cli/workload.h"

namespace strop::cli {
namespace {

void require_known_stage(const std::string& stage) {
  const std::vector<std::string> stages{"program", "schedule", "loops", "llvm", "asm"};
  if (std::ranges::find(stages, stage) != stages.end()) return;
  const bool for_gpu = stage == "cuda" || stage == "ptx" || stage == "opencl";
  throw InputError("--emit {} is {}; the stages are {}", stage,
                   for_gpu ? "not supported yet" : "unknown", quoted_list(stages));
}

/// Compiles as far as the stage and no further.
std::string stage_text(const std::string& stage, const Program& program, const Sizes& sizes,
                       const Target& target, const CommonOptions& common) {
  const Program sized = specialize(program, sizes);
  if (stage == "program") return to_string(sized);

  const Steps steps = choose_schedule(program, sizes, target, common);
  if (stage == "schedule") return to_string(steps);

  const Function function = lower(sized, steps, target);
  if (stage == "loops") return to_string(function);

  // The prefix keeps a kernel called `exp` apart from the C library's function.
  return emit_kernel(function, target, "strop_" + program.name,
                     stage == "llvm" ? CodeFormat::LlvmIr : CodeFormat::Assembly);
}

}  // namespace

int show_command(const CommonOptions& common, const ShowOptions& options) {
  require_known_stage(options.stage);
  const Program program = load_program(load_source(common), common);
  const Target target = choose_target(common);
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
