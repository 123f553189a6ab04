#include "tools/cli/common/workload.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/compile/gpus.h"
#include "core/frontend/notation.h"
#include "core/frontend/ops.h"
#include "core/support/spelling.h"
#include "core/support/text.h"
#include "core/target/host.h"
#include "core/target/target_constants.h"
#include "measure/allowance.h"
#include "tools/cli/common/output.h"

namespace strop::cli {
namespace {

std::string list_names(const std::vector<Program>& programs) {
  std::vector<std::string> names(programs.size());
  std::ranges::transform(programs, names.begin(), &Program::name);
  return quoted_list(names);
}

int choose_threads(const CommonOptions& common) {
  return common.threads.value_or(host_allowance().threads);
}

}  // namespace

Source load_source(const CommonOptions& common) {
  const std::string& kernel = common.kernel;
  if (std::optional<Source> op = find_op(kernel, common.defines)) return *std::move(op);

  std::error_code ignored;
  if (kernel.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(kernel, ignored)) {
    const std::string file = kernel + ".tc";
    throw InputError("there is no file or library op `{}`; {}", kernel,
                     std::filesystem::exists(file, ignored)
                         ? fmt::format("did you mean `{}`?", file)
                         : suggest(kernel, op_names()));
  }
  return read_source(kernel);
}

std::vector<Program> load_programs(const Source& source, const CommonOptions& common) {
  Warnings warnings;
  std::vector<Program> programs = parse_notation(source, common.defines, warnings);
  for (const auto& [def, messages] : warnings) {
    if (common.kernel_name.empty() || common.kernel_name == def) print_warnings(messages);
  }
  if (common.kernel_name.empty()) return programs;

  const auto named = std::ranges::find(programs, common.kernel_name, &Program::name);
  if (named == programs.end()) {
    throw InputError("{} has no def `{}`; it has {}", source.name, common.kernel_name,
                     list_names(programs));
  }
  return {std::move(*named)};
}

Program load_program(const Source& source, const CommonOptions& common) {
  std::vector<Program> programs = load_programs(source, common);
  if (programs.size() > 1) {
    throw InputError("{} has several defs: pick one of {} with --kernel", source.name,
                     list_names(programs));
  }
  return mark_constants(programs.at(0), common);
}

Program mark_constants(const Program& program, const CommonOptions& common) {
  return with_constants_on(parse_target(common.target.value_or("cpu"), 1), program,
                           common.constants);
}

std::vector<Sizes> choose_shapes(const Program& program, const Tensors& inputs,
                                 const CommonOptions& common) {
  if (common.sizes.empty()) return {bind_sizes(program, inputs, {})};
  std::vector<Sizes> shapes;
  for (const Sizes& given : common.sizes) {
    Sizes shape = bind_sizes(program, inputs, given);
    if (std::ranges::find(shapes, shape) == shapes.end()) shapes.push_back(std::move(shape));
  }
  return shapes;
}

Target choose_target(const CommonOptions& common) {
  try {
    return resolve_target(common.target.value_or("cpu"), choose_threads(common));
  } catch (const InputError&) {
    return parse_target(common.target.value_or("cpu"), choose_threads(common));
  }
}

Target choose_runnable_target(const CommonOptions& common) {
  const Target target = resolve_target(common.target.value_or("cpu"), choose_threads(common));
  if (!host_runs(target.isa)) {
    throw InputError(
        "this processor cannot run code for `{}`; `strop devices` lists the targets "
        "that it can, and `strop show` prints the code of any",
        target.name());
  }
  return target;
}

}  // namespace strop::cli
