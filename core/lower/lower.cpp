#include "core/lower/lower.h"

#include <algorithm>
#include <set>

#include "core/lower/nests.h"
#include "core/lower/passes.h"
#include "core/schedule/regions.h"

namespace strop {
namespace {

Function declare(const Program& program) {
  Function function{.name = program.name, .var_names = program.var_names, .sizes = program.sizes};
  for (const Parameter& parameter : program.parameters) {
    const Tensor& tensor = program.tensor(parameter.tensor());
    function.parameters.push_back(
        function.add_buffer({parameter.name, tensor.type, element_count(tensor.shape)}));
  }
  for (const Requirement& requirement : program.requirements) {
    function.requirements.push_back(requirement.slack);
  }
  return function;
}

/// Non-negative when every axis of every stage has an iteration.
Index nonempty_slack(const Program& program) {
  std::set<Index> extents;
  for (const Stage& stage : program.stages) {
    for (const Axis& axis : all_axes(stage)) extents.insert(axis.extent);
  }
  Index shortest = 1;
  for (const Index& extent : extents) shortest = min(shortest, extent);
  return shortest - 1;
}

}  // namespace

Function lower(const Program& program, const Steps& steps, const Target& target) {
  const Schedule schedule = make_schedule(program, steps);
  Function function = declare(schedule.program);
  const Facts facts = nonempty_facts(schedule.program);
  const Index nonempty = nonempty_slack(schedule.program);

  Stmt body = block({});
  if (nonempty.as_constant().value_or(0) >= 0) {
    body = build_nests(schedule, facts, target, function);
    body = simplify(body, facts);
    body = version_tails(body, facts);
    body = transpose_copies(body);
    body = unroll(body);
    body = simplify(body, facts);
    body = privatize_lanes(body, function);
  }

  // A tiled reduction over nothing would never write its result, and the plain nest does.
  Stmt plain = block({});
  if (nonempty != 0) {
    plain = build_nests(make_schedule(program, {}), size_facts(program), target, function);
    plain = simplify(plain, size_facts(program));
  }
  function.body = use_raw_numbers(if_then(nonempty, body, plain));
  return function;
}

}  // namespace strop
