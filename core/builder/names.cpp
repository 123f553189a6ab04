#include "core/builder/names.h"

#include "core/frontend/characters.h"
#include "core/support/error.h"

namespace strop::builder {

void require_name(std::string_view name) {
  if (!name.empty() && notation::name_length(name) == name.size()) return;
  throw InputError("`{}` is not a name: use letters, digits and `_`, and do not start with a digit",
                   name);
}

std::string Names::claim(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 1; !taken_.insert(name).second; ++number) {
    name = fmt::format("{}_{}", wanted, number);
  }
  return name;
}

}  // namespace strop::builder
