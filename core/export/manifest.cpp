#include "core/export/manifest.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/compile/version.h"
#include "core/export/c_api.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/print.h"
#include "core/ir/serialize.h"
#include "core/ir/sizes_text.h"
#include "core/schedule/text.h"
#include "core/support/text.h"

namespace strop {
namespace {

using Json = nlohmann::ordered_json;

Json lines_json(const std::string& text) {
  Json lines = Json::array();
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Json parameter_json(const Program& program, const Parameter& parameter) {
  const Tensor& tensor = program.tensor(parameter.tensor());
  Json shape = parameter.scalar ? Json() : Json::array();
  for (const Index& extent : tensor.shape) {
    const std::optional<int64_t> constant = extent.as_constant();
    shape.push_back(constant ? Json(*constant) : Json(to_string(extent, program.var_names)));
  }
  return {{"name", parameter.name},
          {"dtype", to_string(tensor.type)},
          {"shape", shape},
          {"read", parameter.read.has_value()},
          {"written", parameter.written.has_value()}};
}

/// `code` is a kernel, or one of its `other_cpus`.
void add_schedules(Json& json, const auto& code) {
  json["variants"] = Json::array();
  for (const TunedVariant& variant : code.variants) {
    json["variants"].push_back({{"sizes", variant.sizes},
                                {"threads", variant.threads},
                                {"seconds", variant.seconds},
                                {"device", variant.device},
                                {"schedule", lines_json(to_string(variant.steps))}});
  }
  for (const OpenVariant& variant : code.open_variants) {
    json["open_variants"].push_back({{"sizes", variant.sizes},
                                     {"tuned", variant.tuned},
                                     {"threads", variant.threads},
                                     {"schedule", lines_json(to_string(variant.steps))}});
  }
  json["fallback"] = lines_json(to_string(code.fallback));
}

Json kernel_json(const LibraryKernel& kernel, const LibraryNames& names) {
  const Program& program = kernel.program;
  Json json{{"name", program.name},
            {"function", names.function(kernel)},
            {"parameters", Json::array()},
            {"sizes", size_names(program)},
            {"listing", lines_json(to_string(program))}};
  for (const Parameter& parameter : program.parameters) {
    json["parameters"].push_back(parameter_json(program, parameter));
  }
  if (!constant_inputs(program).empty()) json["constants"] = constant_inputs(program);
  if (kernel.gpu) {
    json["target"] = Target{.gpu = kernel.gpu}.name();
    visit_gpu_properties(*kernel.gpu,
                         [&](const char* key, const auto& value) { json["gpu"][key] = value; });
  } else if (kernel.isa) {
    json["target"] = Target{*kernel.isa}.name();
  }
  add_schedules(json, kernel);
  for (const CpuCode& code : kernel.other_cpus) {
    Json other{{"target", Target{code.isa}.name()}};
    add_schedules(other, code);
    json["other_cpus"].push_back(other);
  }
  json["program"] = serialize(program);
  return json;
}

/// A schedule has a line for each step, so that a diff shows which changed. Whatever else is small
/// takes one line in all.
std::string lay_out(const Json& json, const std::string& key, const std::string& indent) {
  constexpr size_t kMostColumns = 90;
  if (!json.is_structured()) return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string deeper = indent + "  ";
  std::vector<std::string> items;
  for (const auto& item : json.items()) {
    const std::string label = json.is_object() ? lay_out(item.key(), "", "") + ": " : "";
    items.push_back(label + lay_out(item.value(), item.key(), deeper));
  }
  std::string inside = join(items);
  if (key == "schedule" || key == "fallback" || key == "listing" || inside.size() > kMostColumns ||
      inside.find('\n') != std::string::npos) {
    inside = fmt::format("\n{}{}\n{}", deeper, join(items, ",\n" + deeper), indent);
  }
  return json.is_object() ? "{" + inside + "}" : "[" + inside + "]";
}

}  // namespace

std::string manifest_text(const Library& library, const FileDigests& files) {
  Json json{{kManifestFormatKey, kManifestFormat},
            {"name", library.name},
            {"target", Target{library.isa}.name()},
            {"made_by", strop_version()},
            {"sha256", files},
            {"kernels", Json::array()}};
  for (const LibraryKernel& kernel : library.kernels) {
    json["kernels"].push_back(kernel_json(kernel, {library.name}));
  }
  return lay_out(json, "", "") + "\n";
}

}  // namespace strop
