#include "core/lower/lower.h"

#include <algorithm>
#include <set>

#include "core/ir/constant_inputs.h"
#include "core/lower/gpu_passes.h"
#include "core/lower/nests.h"
#include "core/lower/pack_once.h"
#include "core/lower/passes.h"
#include "core/lower/target_fit.h"
#include "core/schedule/regions.h"

namespace strop {
namespace {

Function declare(const Program& program, const Target& target) {
  Function function{.name = program.name, .var_names = program.var_names, .sizes = program.sizes};
  for (const Parameter& parameter : program.parameters) {
    const Tensor& tensor = program.tensor(parameter.tensor());
    Buffer buffer{parameter.name, tensor.type, element_count(tensor.shape)};
    if (parameter.scalar && target.gpu) buffer.memory = Memory::Argument;
    function.parameters.push_back(function.add_buffer(buffer));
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

Stmt simple_nests(const Schedule& schedule, const Facts& facts, const Target& target,
                  Function& function) {
  const Stmt nests = build_nests(schedule, facts, target, function);
  return simplify(target.gpu ? launch_copies(nests, *target.gpu, function) : nests, facts);
}

Stmt shape_for_processor(Stmt body, const Facts& facts, Function& function) {
  body = version_tails(body, facts, Tails::Versioned);
  body = size_ragged_tiles(body, facts);
  body = transpose_copies(body);
  body = unroll(body);
  body = simplify(body, facts);
  return privatize_lanes(body, function);
}

/// The plain nest runs only beside an empty axis, and seldom reads anything then.
void finish_packing(const Program& program, const Stmt& scheduled, const Stmt& plain,
                    const Index& nonempty, Function& function) {
  const Facts facts = size_facts(program);
  std::vector readers{scheduled};
  for (const Index& slack : conjuncts(nonempty)) {
    if (!facts.proves(slack)) readers.push_back(simplify(plain, given(facts, -slack - 1)));
  }
  copy_constant_inputs(readers, program, function);
  function.packing =
      use_raw_numbers(shape_for_processor(simplify(function.packing, facts), facts, function));
}

/// OpenCL source may meet PoCL, which may drop the guards of threads in a branch that has a
/// barrier.
Stmt shape_for_gpu(const Stmt& body, const Facts& facts, const Gpu& gpu) {
  return map_launches(body, [&](const Launch& each) {
    const Stmt launch = make_stmt(each);
    return gpu.api == GpuApi::OpenCl && has_barrier(launch)
               ? version_between_barriers(unguard_barriers(each), facts)
               : version_tails(launch, facts, Tails::Guarded);
  });
}

Stmt finish_for_gpu(Stmt body, const Gpu& gpu, Function& function) {
  body = guard_idle_threads(body, function);
  if (gpu.is_processor) body = end_loops_at_barriers(body);
  body = assign_memory(body, gpu, function);
  return widen_accesses(body, function);
}

}  // namespace

Function lower(const Program& program, const Steps& steps, const Target& target) {
  const Schedule schedule = make_schedule_for(target, program, steps);
  Function function = declare(schedule.program, target);

  Stmt scheduled = block({});
  Stmt body = scheduled;
  const Index nonempty = nonempty_slack(schedule.program);
  if (nonempty.as_constant().value_or(0) >= 0) {
    const Facts facts = nonempty_facts(schedule.program);
    body = scheduled = simple_nests(schedule, facts, target, function);
    body = target.gpu ? shape_for_gpu(body, facts, *target.gpu)
                      : shape_for_processor(body, facts, function);
  }

  // A tiled reduction over nothing would never write its result, and the plain nest does.
  const Stmt plain = nonempty == 0 ? block({})
                                   : simple_nests(make_schedule(program, {}), size_facts(program),
                                                  target, function);
  body = if_then(nonempty, body, plain);
  if (target.gpu) {
    body = finish_for_gpu(body, *target.gpu, function);
  } else if (!constant_inputs(program).empty()) {
    finish_packing(program, scheduled, plain, nonempty, function);
  }
  function.body = use_raw_numbers(body);
  return function;
}

bool can_lower(const Program& program, const Steps& steps, const Target& target) {
  try {
    lower(program, steps, target);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Function outline(const Program& program, const Steps& steps, const Target& target) {
  const Schedule schedule = make_schedule_for(target, program, steps);
  Function function = declare(schedule.program, target);
  const bool empty = nonempty_slack(schedule.program).as_constant().value_or(0) < 0;
  const Stmt body =
      empty ? block({})
            : simple_nests(schedule, nonempty_facts(schedule.program), target, function);
  function.body = target.gpu ? assign_memory(body, *target.gpu, function) : body;
  return function;
}

}  // namespace strop
