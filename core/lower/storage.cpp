#include "core/lower/storage.h"

#include <algorithm>
#include <ranges>

#include "core/lower/overwrites.h"

namespace strop {
namespace {

Storage whole_tensor(TensorId buffer, const Tensor& tensor) {
  return {buffer, std::vector<Index>(tensor.shape.size()), tensor.shape};
}

Storage new_whole_tensor(const Tensor& tensor, Function& function) {
  return whole_tensor(function.add_buffer({.name = tensor.name,
                                           .type = tensor.type,
                                           .size = element_count(tensor.shape),
                                           .constant = tensor.constant}),
                      tensor);
}

Storage new_region(const Tensor& tensor, const Region& region, Function& function) {
  Storage storage;
  for (const Window& window : region) {
    storage.origin.push_back(window.origin);
    storage.shape.push_back(window.capacity);
  }
  storage.buffer = function.add_buffer({tensor.name, tensor.type, element_count(storage.shape)});
  return storage;
}

}  // namespace

Index Storage::offset(const std::vector<Index>& subscripts) const {
  return row_major_offset(subscripts, shape) - row_major_offset(origin, shape);
}

Expr Storage::holds(const std::vector<Index>& subscripts) const {
  Expr inside = raw_constant(Type::boolean(), 1);
  for (size_t d = 0; d < shape.size(); ++d) {
    inside = binary(Op::And, inside, is_within(subscripts[d] - origin[d], shape[d]));
  }
  return inside;
}

Expr is_within(const Index& subscript, const Index& extent) {
  return binary(Op::And, non_negative(subscript), non_negative(extent - 1 - subscript));
}

Storages assign_storage(const Schedule& schedule, const Placements& placements,
                        Function& function) {
  const Program& program = schedule.program;
  const std::map<TensorId, TensorId> later = find_overwrites(schedule);
  Storages storages;
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    const TensorId id = program.parameters[i].tensor();
    storages[id] = whole_tensor(function.parameters[i], program.tensor(id));
  }
  // A region is null for a tensor that is stored whole.
  const auto provide = [&](TensorId id, const Region* region) {
    if (storages.contains(id)) return;
    storages[id] = later.contains(id)  ? storages.at(later.at(id))
                   : region != nullptr ? new_region(program.tensor(id), *region, function)
                                       : new_whole_tensor(program.tensor(id), function);
  };
  for (const Stage& stage : std::views::reverse(program.stages)) {
    const Region* region = stage.effect ? nullptr : &placements.at(stage.id()).region;
    for (const TensorId result : stage.results) provide(result, region);
    for (const TensorId local : local_tensors(stage)) provide(local, nullptr);
    for (const TensorId read : tensors_read(stage)) {
      if (program.tensor(read).constant) provide(read, nullptr);
    }
  }
  for (const Parameter& parameter : program.parameters) {
    if (parameter.read) provide(*parameter.read, nullptr);
  }
  return storages;
}

Stmt copy_buffer(TensorId to, TensorId from, Function& function) {
  const Buffer& buffer = function.buffer(to);
  const Var i = function.add_var(buffer.name + ".element");
  return serial_loop(i, 0, buffer.size, make_stmt(Store{to, i, load(buffer.type, from, {i})}));
}

Stmt preserve_inputs(Stmt body, const Program& program, const Storages& storages,
                     Function& function) {
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read || !parameter.written) continue;
    const TensorId copy = storages.at(*parameter.read).buffer;
    const TensorId original = storages.at(*parameter.written).buffer;
    if (copy == original) continue;
    body = make_stmt(Allocate{copy, block({copy_buffer(copy, original, function), body})});
  }
  return body;
}

Stmt provide_results(Stmt body, const Stage& stage, const Storages& storages, Function& function) {
  for (size_t i = 0; i < stage.results.size(); ++i) {
    const TensorId buffer = storages.at(stage.results[i]).buffer;
    if (stage.effect && stage.effect->earlier[i]) {
      const TensorId source = storages.at(*stage.effect->earlier[i]).buffer;
      if (source == buffer) continue;
      body = block({copy_buffer(buffer, source, function), body});
    }
    if (std::ranges::count(function.parameters, buffer) == 0) {
      body = make_stmt(Allocate{buffer, body});
    }
  }
  return body;
}

}  // namespace strop
