#include <algorithm>
#include <utility>

#include "core/compile/kernel.h"
#include "core/compile/staged_call.h"
#include "core/interp/interpreter.h"
#include "core/runtime/runtime.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/schedule_choice.h"
#include "tools/cli/common/output.h"
#include "tools/cli/common/signals.h"
#include "tools/cli/common/workload.h"
#include "tools/cli/input/npy.h"
#include "tools/cli/input/sizes.h"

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

// These two return a StropStatus.

int call_on_cpu(const std::string& object, int threads, const Program& sized, const Sizes& sizes,
                Tensors& tensors) {
  std::vector<void*> arguments;
  arguments.reserve(sized.parameters.size());
  for (const Parameter& parameter : sized.parameters) {
    arguments.push_back(tensors.at(parameter.name).data());
  }
  strop_set_threads(threads);
  return Kernel(object)(arguments, size_values(sized, sizes));
}

int call_on_gpu(const std::string& object, const Gpu& gpu, const Program& sized, const Sizes& sizes,
                Tensors& tensors) {
  const Device device(gpu.api, gpu.ordinal);
  const GpuKernel kernel(object, device);
  StagedCall call(device);
  for (const Parameter& parameter : sized.parameters) {
    Array& array = tensors.at(parameter.name);
    call.add_host(parameter, {array.data(), array.size_bytes()});
  }
  return call.run(kernel, size_values(sized, sizes));
}

/// Adds the outputs that the kernel does not read to `tensors`, and calls it on all of them.
void call_kernel(const std::string& object, const Target& target, const Program& sized,
                 const Sizes& sizes, Tensors& tensors) {
  Tensors originals = copy_in_place_inputs(sized, tensors);
  for (const Parameter& parameter : sized.parameters) {
    const Tensor& tensor = sized.tensor(parameter.tensor());
    tensors.try_emplace(parameter.name, tensor.type, constant_shape(tensor));
  }
  const CrashReport crash_report(fmt::format("strop: internal error: `{}` crashed", sized.name));
  const int status = target.gpu ? call_on_gpu(object, *target.gpu, sized, sizes, tensors)
                                : call_on_cpu(object, target.threads, sized, sizes, tensors);
  if (status == STROP_OUT_OF_RANGE) {
    originals.merge(tensors);
    explain_out_of_range(sized, sizes, originals);
  }
  if (status == STROP_OK) return;
  throw Error("`{}` failed: {}", sized.name,
              target.gpu ? describe_gpu_status(status) : strop_error_string(status));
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
  const Steps steps = choose_schedule(program, sizes, target, common);
  call_kernel(compile_object(sized, steps, target), target, sized, sizes, tensors);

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
