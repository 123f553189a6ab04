#include "core/lower/storage.h"

#include <algorithm>

namespace strop {
namespace {

/// Whether each element of the old value is read only just before its place is first written.
bool can_overwrite(const Program& program, const Parameter& parameter) {
  return std::ranges::all_of(program.stages, [&](const Stage& stage) {
    const auto is_old = [&](const Expr& read) { return read->tensor == parameter.read; };
    if (stage.tensor != parameter.written) return std::ranges::none_of(loads(stage), is_old);
    if (stage.reduction && std::ranges::any_of(loads(stage.value), is_old)) return false;
    return std::ranges::all_of(loads(stage), [&](const Expr& read) {
      return !is_old(read) || read->indices == own_subscripts(stage);
    });
  });
}

Storage whole_tensor(TensorId buffer, const Tensor& tensor) {
  return {buffer, std::vector<Index>(tensor.shape.size()), tensor.shape};
}

}  // namespace

Index Storage::offset(const std::vector<Index>& subscripts) const {
  return row_major_offset(subscripts, shape) - row_major_offset(origin, shape);
}

Expr Storage::holds(const std::vector<Index>& subscripts) const {
  Expr inside = integer_constant(Type::boolean(), 1);
  for (size_t d = 0; d < shape.size(); ++d) {
    const Index local = subscripts[d] - origin[d];
    inside = binary(Op::And, inside, non_negative(local));
    inside = binary(Op::And, inside, non_negative(shape[d] - 1 - local));
  }
  return inside;
}

Storages assign_storage(const Schedule& schedule, const Placements& placements,
                        Function& function) {
  const Program& program = schedule.program;
  Storages storages;
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    const Parameter& parameter = program.parameters[i];
    const Tensor& tensor = program.tensor(parameter.tensor());
    TensorId buffer = function.parameters[i];
    storages[parameter.tensor()] = whole_tensor(buffer, tensor);
    if (!parameter.read || !parameter.written) continue;
    if (!can_overwrite(program, parameter)) {
      buffer = function.add_buffer(
          {program.tensor(*parameter.read).name, tensor.type, element_count(tensor.shape)});
    }
    storages[*parameter.read] = whole_tensor(buffer, tensor);
  }

  for (const auto& [id, placement] : placements) {
    if (program.is_output(id)) continue;
    Storage& storage = storages[id];
    for (const Window& window : placement.region) {
      storage.origin.push_back(window.origin);
      storage.shape.push_back(window.capacity);
    }
    const Tensor& tensor = program.tensor(id);
    storage.buffer = function.add_buffer({tensor.name, tensor.type, element_count(storage.shape)});
  }
  return storages;
}

Stmt preserve_inputs(Stmt body, const Program& program, const Storages& storages,
                     Function& function) {
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read || !parameter.written) continue;
    const TensorId copy = storages.at(*parameter.read).buffer;
    const TensorId original = storages.at(*parameter.written).buffer;
    if (copy == original) continue;
    const Var i = function.add_var(parameter.name + ".element");
    const Buffer& buffer = function.buffer(copy);
    const Stmt fill =
        serial_loop(i, 0, buffer.size, make_stmt(Store{copy, i, load(buffer.type, original, {i})}));
    body = make_stmt(Allocate{copy, block({fill, body})});
  }
  return body;
}

}  // namespace strop
