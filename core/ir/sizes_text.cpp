#include "core/ir/sizes_text.h"

#include <fmt/core.h>

#include "core/support/text.h"

namespace strop {

std::vector<std::string> size_names(const Program& program) {
  std::vector<std::string> names;
  names.reserve(program.sizes.size());
  for (const Var size : program.sizes) names.push_back(program.name_of(size));
  return names;
}

std::string format_sizes(const Sizes& sizes, const std::vector<std::string>& order) {
  std::vector<std::string> parts;
  Sizes rest = sizes;
  for (const std::string& name : order) {
    if (const auto size = rest.extract(name)) {
      parts.push_back(fmt::format("{}={}", name, size.mapped()));
    }
  }
  for (const auto& [name, value] : rest) parts.push_back(fmt::format("{}={}", name, value));
  return join(parts, ",");
}

}  // namespace strop
