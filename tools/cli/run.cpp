#include <algorithm>
#include <utility>

#include "core/compile/kernel.h"
#include "core/interp/interpreter.h"
#include "core/runtime/runtime.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/input/npy.h"
#include "tools/cli/input/sizes.h"
#include "tools/cli/output.h"
#include "tools/cli/schedule_choice.h"
#include "tools/cli/signals.h"
#include "tools/cli/workload.h"

namespace strop::cli {
namespace {

void require_all_inputs(const Program& program, const Tensors& inputs) {
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read || inputs.contains(parameter.name)) continue;
    throw InputError("`{0}` {1} `{2}`: give it with --in {2}={3}", program.name,
                     parameter.written ? "folds into its output" : "needs the input",
                     parameter.name, parameter.scalar ? "VALUE" : "FILE.npy");
  }
}

void require_known_outputs(const Program& program, const Assignments& paths) {
  std::vector<std::string> outputs;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.written) outputs.push_back(parameter.name);
  }
  for (const auto& [name, path] : paths) {
    if (std::ranges::find(outputs, name) == outputs.end()) {
      throw InputError("`{}` has no output `{}`; it writes {}", program.name, name,
                       quoted_list(outputs));
    }
  }
}

/// Copies of the inputs that the kernel overwrites.
Tensors copy_in_place_inputs(const Program& program, const Tensors& inputs) {
  Tensors copies;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.read && parameter.written) copies[parameter.name] = inputs.at(parameter.name);
  }
  return copies;
}

/// The kernel says only that it failed. The interpreter can say where.
[[noreturn]] void explain_out_of_range(const Program& sized, const Sizes& sizes,
                                       const Tensors& inputs) {
  std::string cause = strop_error_string(STROP_OUT_OF_RANGE);
  try {
    diagnose_failure(sized, sizes, inputs);
  } catch (const OutOfRangeError& error) {
    cause = error.what();
  }
  throw InputError("`{}` cannot run on these inputs: {}", sized.name, cause);
}

/// Adds the outputs that the kernel does not read to `tensors`, and calls it on all of them.
void call_kernel(const Kernel& kernel, const Program& sized, const Sizes& sizes, Tensors& tensors) {
  Tensors originals = copy_in_place_inputs(sized, tensors);
  std::vector<void*> arguments;
  for (const Parameter& parameter : sized.parameters) {
    const Tensor& tensor = sized.tensor(parameter.tensor());
    const auto entry =
        tensors.try_emplace(parameter.name, tensor.type, constant_shape(tensor)).first;
    arguments.push_back(entry->second.data());
  }
  const CrashReport crash_report(fmt::format("strop: internal error: `{}` crashed", sized.name));
  const int status = kernel(arguments, size_values(sized, sizes));
  if (status == STROP_OUT_OF_RANGE) {
    originals.merge(tensors);
    explain_out_of_range(sized, sizes, originals);
  }
  if (status != STROP_OK) throw Error("`{}` failed: {}", sized.name, strop_error_string(status));
}

/// Writes the outputs that have a path, prints a line for each unless `quiet`, and describes them.
std::vector<Json> save_outputs(const Program& program, const Tensors& tensors,
                               const Assignments& paths, bool quiet) {
  std::vector<Json> outputs;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.written) continue;
    const Array& array = tensors.at(parameter.name);
    std::optional<std::string> path;
    if (paths.contains(parameter.name)) path = paths.at(parameter.name);
    if (path) write_file(*path, encode_npy(array));
    if (!quiet) {
      fmt::print("{}: {} {}, {}\n", parameter.name, to_string(array.type()),
                 format_shape(array.shape()), path ? "saved as " + *path : "not saved");
    }
    outputs.push_back(Json::object({{"name", parameter.name},
                                    {"dtype", to_string(array.type())},
                                    {"shape", array.shape()},
                                    {"path", path}}));
  }
  return outputs;
}

}  // namespace

int run_command(const CommonOptions& common, const RunOptions& options) {
  const Program program = load_program(load_source(common), common);
  const Target target = choose_runnable_target(common);
  require_known_outputs(program, options.outputs);
  Tensors tensors = load_inputs(program, options.inputs);
  require_all_inputs(program, tensors);
  const Sizes sizes = bind_sizes(program, tensors, single_shape(common.sizes));

  const Program sized = specialize(program, sizes);
  const Kernel kernel(
      compile_object(sized, choose_schedule(program, sizes, target, common), target));
  strop_set_threads(target.threads);
  call_kernel(kernel, sized, sizes, tensors);

  const std::vector<Json> outputs = save_outputs(program, tensors, options.outputs, common.json);
  if (common.json) {
    print_json(Json::object({{"kernel", program.name},
                             {"sizes", sizes},
                             {"target", target.name()},
                             {"threads", target.threads},
                             {"outputs", outputs}}));
  }
  return kExitDone;
}

}  // namespace strop::cli
