#include "core/compile/manifest.h"

#include <nlohmann/json.hpp>

#include <sstream>

#include "core/ir/constant_inputs.h"
#include "core/ir/print.h"
#include "core/ir/serialize.h"
#include "core/schedule/text.h"

namespace strop {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kVersionKey = "strop_manifest";
constexpr int kVersion = 1;

/// A line to an element, so that the file can be read and compared.
Json schedule_json(const Steps& steps) {
  Json lines = Json::array();
  std::istringstream text(to_string(steps));
  for (std::string line; std::getline(text, line);) lines.push_back(line);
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

Json variant_json(const TunedVariant& variant) {
  return {{"sizes", variant.sizes},
          {"threads", variant.threads},
          {"seconds", variant.seconds},
          {"device", variant.device},
          {"schedule", schedule_json(variant.steps)}};
}

Json kernel_json(const LibraryKernel& kernel, const Target& target, const LibraryNames& names) {
  const Program& program = kernel.program;
  Json json{{"name", program.name},         {"function", names.function(kernel)},
            {"parameters", Json::array()},  {"sizes", Json::array()},
            {"variants", Json::array()},    {"fallback", schedule_json(kernel.fallback)},
            {"program", serialize(program)}};
  if (kernel.gpu) json["target"] = target_name(kernel, target);
  if (takes_weights(kernel)) json["constants"] = constant_inputs(program);
  for (const OpenVariant& variant : kernel.open_variants) {
    json["open_variants"].push_back(
        {{"sizes", variant.sizes}, {"schedule", schedule_json(variant.steps)}});
  }
  for (const Parameter& parameter : program.parameters) {
    json["parameters"].push_back(parameter_json(program, parameter));
  }
  for (const Var size : program.sizes) json["sizes"].push_back(program.name_of(size));
  for (const TunedVariant& variant : kernel.variants) {
    json["variants"].push_back(variant_json(variant));
  }
  return json;
}

}  // namespace

std::string manifest_text(const std::vector<LibraryKernel>& kernels, const Target& target,
                          const LibraryNames& names) {
  Json json{{kVersionKey, kVersion},
            {"name", names.library},
            {"target", target.name()},
            {"kernels", Json::array()}};
  for (const LibraryKernel& kernel : kernels) {
    json["kernels"].push_back(kernel_json(kernel, target, names));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool is_manifest(std::string_view text) { return text.find(kVersionKey) != std::string_view::npos; }

}  // namespace strop
