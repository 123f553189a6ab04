#include "measure/plain_run.h"

#include <set>
#include <string>
#include <utility>

#include "core/runtime/runtime.h"
#include "core/schedule/schedule.h"
#include "core/support/error.h"
#include "measure/widen.h"

namespace strop {
namespace {

/// Whether the naive loops would take over a few hundredths of a second, for want of reuse.
bool needs_tiling(const Stage& stage) {
  if (!stage.reduction || !plain_operation(stage.reduction->reducer)) return false;
  if (stage.axes.size() < 2) return false;
  double iterations = 1;
  for (const Axis& axis : all_axes(stage)) {
    iterations *= static_cast<double>(axis.extent.constant());
  }
  return iterations > 0x1p24;
}

/// Register tiles of 4 rows by 2 vectors over the last two axes, inside blocks that fit a cache.
Steps tile(const Program& program, const Stage& stage, const Target& target) {
  const Var row = stage.axes[stage.axes.size() - 2].var;
  const Var column = stage.axes.back().var;
  const std::vector<Axis>& reduced = stage.reduction.value().axes;
  const Tensor& tensor = program.tensor(stage.id());

  Steps steps;
  const auto add = [&](Action action) { steps.push_back({tensor.name, std::move(action)}); };
  add(Split{program.name_of(row), 4, "row.outer", "row.inner"});
  add(Split{program.name_of(column), 256, "column.block", "column.rest"});
  add(Split{"column.rest", 2 * target.lanes(tensor.type), "column.outer", "column.inner"});
  add(Split{program.name_of(reduced.front().var), 128, "term.block", "term.inner"});

  std::vector<std::string> order{"column.block", "term.block", "row.outer", "column.outer",
                                 "term.inner"};
  for (size_t i = 1; i < reduced.size(); ++i) order.push_back(program.name_of(reduced[i].var));
  order.insert(order.end(), {"row.inner", "column.inner"});
  add(Reorder{order});
  add(Unroll{"row.inner"});
  add(Vectorize{"column.inner"});
  add(AccumulateAt{"column.outer"});
  add(Parallel{"column.block"});

  std::set<TensorId> shared_by_rows;
  for (const Expr& read : loads(stage.values)) {
    if (uses(read, column) && !uses(read, row)) shared_by_rows.insert(read->tensor);
  }
  for (const TensorId shared : shared_by_rows) add(Pack{program.tensor(shared).name, "term.block"});
  return steps;
}

Steps plain_steps(const Program& program, const Target& target) {
  Steps steps;
  for (const Stage& stage : program.stages) {
    if (!needs_tiling(stage)) continue;
    // The packs come last, and some access patterns cannot be packed.
    Steps tiling = tile(program, stage, target);
    while (!tiling.empty() && !is_legal(program, tiling)) tiling.pop_back();
    steps.insert(steps.end(), tiling.begin(), tiling.end());
  }
  return steps;
}

Kernel compile_plainly(const Program& program) {
  const Target host = parse_target("cpu", 1);
  return Kernel(compile_object(program, plain_steps(program, host), host));
}

}  // namespace

PlainRun::PlainRun(Program program, const Sizes& sizes)
    : program_(std::move(program)),
      sizes_(size_values(program_, sizes)),
      kernel_(compile_plainly(program_)) {}

std::optional<NamedArrays> PlainRun::operator()(const NamedArrays& inputs) const {
  NamedArrays arrays;
  std::vector<void*> pointers;
  for (const Parameter& parameter : program_.parameters) {
    const Tensor& tensor = program_.tensor(parameter.tensor());
    Array& array = arrays[parameter.name];
    array = parameter.read ? with_type(inputs.at(parameter.name), tensor.type)
                           : Array(tensor.type, constant_shape(tensor));
    pointers.push_back(array.data());
  }
  const int status = kernel_(pointers, sizes_);
  if (status == STROP_OUT_OF_RANGE) return std::nullopt;
  if (status != STROP_OK) {
    throw Error("cannot compute the reference for `{}`: {}", program_.name,
                strop_error_string(status));
  }
  for (const Parameter& parameter : program_.parameters) {
    if (!parameter.written) arrays.erase(parameter.name);
  }
  return arrays;
}

}  // namespace strop
