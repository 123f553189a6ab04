#include "core/frontend/notation.h"

#include <set>
#include <utility>

#include "core/frontend/assignment.h"
#include "core/frontend/bounds.h"
#include "core/frontend/index_values.h"
#include "core/frontend/parser.h"
#include "core/frontend/ranges.h"
#include "core/frontend/resolve.h"
#include "core/frontend/signature.h"
#include "core/ir/verify.h"

namespace strop {
namespace notation {
namespace {

void translate(const Statement& syntax, Scope& scope, Warnings& warnings) {
  ResolvedStatement statement = resolve(syntax, scope);
  infer_ranges(statement, scope);
  check_bounds(statement, scope);
  for (std::string& warning : ignored_guards(statement, scope)) {
    warnings[scope.program.name].push_back(std::move(warning));
  }
  const size_t earlier = scope.program.stages.size();
  add_assignment(statement, scope);
  for (const auto& [slack, message] : index_value_requirements(scope.program, earlier)) {
    scope.require(slack, message);
  }
}

Program translate(const Def& def, const Source& source, Warnings& warnings) {
  Scope scope{.source = source, .def = def, .program = {.name = def.name.text}};
  Span place = def.name.span;
  try {
    declare_inputs(scope);
    for (const Statement& statement : def.statements) {
      place = statement.left_span;
      translate(statement, scope, warnings);
    }
    declare_outputs(scope);
  } catch (const SourceError&) {
    throw;
  } catch (const typing::TypeError& error) {
    scope.fail(place, error.what(), error.hint);
  } catch (const InputError& overflow) {
    // Index arithmetic can overflow in any pass, and knows no position.
    scope.fail(place, overflow.what(), "use smaller numbers in its subscripts and ranges");
  }
  verify(scope.program);
  return std::move(scope.program);
}

}  // namespace
}  // namespace notation

std::vector<Program> parse_notation(const Source& source, const Defines& defines) {
  Warnings ignored;
  return parse_notation(source, defines, ignored);
}

std::vector<Program> parse_notation(const Source& source, const Defines& defines,
                                    Warnings& warnings) {
  const Source clean = make_source(source.name, source.text);
  std::vector<Program> programs;
  std::set<std::string> names;
  for (const notation::Def& def : notation::parse_defs(clean, defines)) {
    if (!names.insert(def.name.text).second) {
      throw SourceError(clean, def.name.span,
                        fmt::format("there is already a def named `{}`", def.name.text),
                        "give one of them another name");
    }
    programs.push_back(notation::translate(def, clean, warnings));
  }
  return programs;
}

}  // namespace strop
