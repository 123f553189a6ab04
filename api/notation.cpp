#include "core/frontend/notation.h"

#include <algorithm>

#include "api/bridge.h"
#include "core/frontend/ops.h"
#include "core/support/text.h"
#include "strop/function.h"

namespace strop::dsl {

Notation::Notation(std::string_view text, const Defines& defines, Where where) {
  api::guarded(where, [&] { parse("<notation>", std::string(text), defines); });
}

Notation Notation::read(const std::string& path, const Defines& defines, Where where) {
  return api::guarded(where, [&] {
    const Source source = read_source(path);
    Notation notation;
    notation.parse(source.name, source.text, defines);
    return notation;
  });
}

void Notation::parse(const std::string& file, const std::string& text, const Defines& defines) {
  for (Program& program : parse_notation({file, text}, defines, warnings_)) {
    functions_.push_back(api::to_public(std::move(program)));
  }
}

Function Notation::function(std::string_view name, Where where) const {
  if (name.empty() && functions_.size() == 1) return functions_.front();
  const auto found = std::ranges::find(functions_, name, &Function::name);
  if (found != functions_.end()) return *found;

  std::vector<std::string> names;
  for (const Function& each : functions_) names.push_back(each.name());
  throw Error(name.empty() ? fmt::format("pass as `name` one of the defs {}", quoted_list(names))
                           : fmt::format("there is no def `{}`: the notation has {}", name,
                                         quoted_list(names)),
              where);
}

std::vector<std::string> Notation::warnings(std::string_view name, Where where) const {
  const auto found = warnings_.find(function(name, where).name());
  return found == warnings_.end() ? std::vector<std::string>() : found->second;
}

Function op(std::string_view name, const Defines& defines, Where where) {
  return api::guarded(where, [&] { return api::to_public(op_program(name, defines)); });
}

}  // namespace strop::dsl
