#include "tools/cli/input/sizes.h"

#include <algorithm>

#include "core/support/error.h"
#include "core/support/text.h"

namespace strop::cli {

Sizes single_shape(const std::vector<Sizes>& flags) {
  Sizes merged;
  for (const Sizes& sizes : flags) {
    for (const auto& [name, value] : sizes) {
      if (!merged.emplace(name, value).second) {
        throw InputError("size `{}` is given twice, and this command takes one shape", name);
      }
    }
  }
  return merged;
}

void require_known_sizes(const Program& program, const Sizes& sizes) {
  const std::vector<std::string> names = size_names(program);
  for (const auto& [name, value] : sizes) {
    if (std::ranges::find(names, name) == names.end()) {
      throw InputError("`{}` has no size `{}`; it has {}", program.name, name, quoted_list(names));
    }
  }
}

void require_all_sizes(const Program& program, const Sizes& sizes) {
  constexpr int64_t kExampleSize = 128;
  require_known_sizes(program, sizes);
  const std::vector<std::string> names = size_names(program);
  std::vector<std::string> missing;
  Sizes example = sizes;
  for (const std::string& name : names) {
    if (example.emplace(name, kExampleSize).second) missing.push_back(name);
  }
  if (!missing.empty()) {
    throw InputError("no value for {} {} of `{}`; give each of {} in one flag, as in --size {}",
                     missing.size() == 1 ? "size" : "sizes", quoted_list(missing), program.name,
                     quoted_list(names), format_sizes(example, names));
  }
}

}  // namespace strop::cli
