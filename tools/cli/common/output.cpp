#include "tools/cli/common/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include "core/ir/print.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "tools/cli/input/sizes.h"
#include "ui/units.h"

namespace strop::cli {
namespace {

std::string parameter_text(const Program& program, const Parameter& parameter) {
  const Tensor& tensor = program.tensor(parameter.tensor());
  std::vector<std::string> extents;
  extents.reserve(tensor.shape.size());
  for (const Index& extent : tensor.shape) extents.push_back(to_string(extent, program.var_names));
  return fmt::format("{}{} {}", to_string(tensor.type),
                     parameter.scalar ? "" : "(" + join(extents) + ")", parameter.name);
}

Json parameter_json(const Program& program, const Parameter& parameter) {
  const Tensor& tensor = program.tensor(parameter.tensor());
  std::vector<Json> shape;
  for (const Index& extent : tensor.shape) {
    const std::optional<int64_t> known = extent.as_constant();
    shape.push_back(known ? Json(*known) : Json(to_string(extent, program.var_names)));
  }
  return Json::object({{"name", parameter.name},
                       {"dtype", to_string(tensor.type)},
                       {"shape", parameter.scalar ? Json() : Json(shape)}});
}

}  // namespace

void print_json(const Json& document) { fmt::print("{}\n", document.to_string()); }

void flush_output() {
  if (std::fflush(stdout) != 0) throw Error("cannot write the output: {}", std::strerror(errno));
}

void print_note(std::string_view message) {
  // Unlike fmt::print, this does not throw if nobody is listening.
  std::fputs(fmt::format("strop: note: {}\n", message).c_str(), stderr);
}

void print_warnings(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) std::fputs((message + '\n').c_str(), stderr);
}

void note_empty_outputs(const Program& program, const Sizes& sizes) {
  if (std::ranges::any_of(sizes, [](const auto& size) { return size.second == 0; })) return;
  const Program sized = specialize(program, sizes);
  for (const Parameter& parameter : sized.parameters) {
    const std::vector<int64_t> shape = constant_shape(sized.tensor(parameter.tensor()));
    if (!parameter.written || std::ranges::find(shape, 0) == shape.end()) continue;
    print_note(fmt::format("{} gives an empty output: {}", describe_shape(program, sizes),
                           parameter_text(sized, parameter)));
  }
}

std::string describe_shape(const Program& program, const Sizes& sizes) {
  return sizes.empty() ? program.name
                       : program.name + " " + format_sizes(sizes, size_names(program));
}

std::string describe_target(const Target& target) {
  return target.name() + (target.gpu ? "" : ", " + format_count(target.threads, "thread"));
}

std::string describe_rate(const Program& program, const Sizes& sizes, double seconds) {
  const Work work = count_work(specialize(program, sizes));
  return format_rate(work.operations, work.bytes, seconds);
}

std::string signature_text(const Program& program) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  for (const Parameter& parameter : program.parameters) {
    (parameter.written ? outputs : inputs).push_back(parameter_text(program, parameter));
  }
  return fmt::format("{}({}) -> ({})", program.name, join(inputs), join(outputs));
}

std::vector<Json::Member> signature_members(const Program& program) {
  std::vector<Json> inputs;
  std::vector<Json> outputs;
  for (const Parameter& parameter : program.parameters) {
    (parameter.written ? outputs : inputs).push_back(parameter_json(program, parameter));
  }
  return {{"name", program.name},
          {"sizes", size_names(program)},
          {"inputs", inputs},
          {"outputs", outputs}};
}

}  // namespace strop::cli
