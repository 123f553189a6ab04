#include "core/frontend/notation.h"

#include <algorithm>

#include "api/bridge.h"
#include "core/frontend/ops.h"
#include "core/support/text.h"
#include "strop/function.h"

namespace strop::dsl {
namespace {

std::vector<Function> parse_functions(const Source& source, const Defines& defines) {
  std::vector<Function> functions;
  for (Program& program : parse_notation(source, defines)) {
    functions.push_back(api::to_public(std::move(program)));
  }
  return functions;
}

}  // namespace

Notation::Notation(std::string_view text, const Defines& defines, Where where)
    : functions_(api::guarded(
          where, [&] { return parse_functions({"<notation>", std::string(text)}, defines); })) {}

Notation Notation::read(const std::string& path, const Defines& defines, Where where) {
  return Notation(api::guarded(where, [&] { return parse_functions(read_source(path), defines); }));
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

Function op(std::string_view name, const Defines& defines, Where where) {
  return api::guarded(where, [&] { return api::to_public(op_program(name, defines)); });
}

}  // namespace strop::dsl
