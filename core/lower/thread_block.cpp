#include "core/lower/thread_block.h"

#include <algorithm>

#include "core/support/integers.h"

namespace strop {

ThreadBlock::ThreadBlock(const Schedule& schedule, const Placements& placements, const Stage& top,
                         const Gpu& gpu, Function& function)
    : gpu_(gpu),
      function_(function),
      vars_{function.add_var("x"), function.add_var("y"), function.add_var("z")} {
  bool has_warps = false;
  for (const Stage& stage : schedule.program.stages) {
    if (&outermost_host(schedule, stage) != &top) continue;
    const Nest& nest = schedule.nests.at(stage.id());
    has_warps = has_warps || nest.tensor_cores;
    for (const Loop& loop : nest.loops) {
      const Index& capacity = placements.at(stage.id()).domain.capacity(loop.var);
      if (loop.kind == LoopKind::Block) grid_.at(loop.dimension) = capacity;
      if (loop.kind == LoopKind::Thread) {
        shape_.at(loop.dimension) = std::max(extent(loop.dimension), capacity.constant());
      }
    }
  }
  if (has_warps) shape_[0] = round_up(shape_[0], gpu.subgroup);

  const auto too_many = [&](int d) { return extent(d) > gpu.most_block.at(d); };
  if (too_many(0) || too_many(1) || too_many(2) || size() > gpu.most_threads) {
    throw InputError(
        "`{}` needs blocks of {}×{}×{} threads, and the device allows {} in all, up to {}×{}×{}",
        schedule.program.tensor(top.id()).name, shape_[0], shape_[1], shape_[2], gpu.most_threads,
        gpu.most_block[0], gpu.most_block[1], gpu.most_block[2]);
  }
}

Stmt ThreadBlock::on_all_threads(Stmt body) const {
  for (int d = 0; d < 3; ++d) body = thread_loop(vars_.at(d), d, extent(d), body);
  return body;
}

Stmt ThreadBlock::barrier() const {
  return size() > 1 ? intrinsic(Intrinsic::Kind::Barrier) : block({});
}

TensorId ThreadBlock::add_shared(const std::string& name, Type type, int64_t size) const {
  return function_.add_buffer({.name = name, .type = type, .size = size, .memory = Memory::Shared});
}

Stmt ThreadBlock::launch(const std::string& name, Stmt body) const {
  return make_stmt(Launch{.name = name, .grid = grid_, .block = shape_, .body = std::move(body)});
}

Stmt thread_loop(Var var, int dimension, int64_t count, Stmt body) {
  return make_stmt(For{.var = var,
                       .end = count,
                       .kind = LoopKind::Thread,
                       .capacity = count,
                       .dimension = dimension,
                       .body = std::move(body)});
}

Stmt unrolled_loop(Var var, int64_t count, Stmt body) {
  return make_stmt(For{.var = var,
                       .end = count,
                       .kind = LoopKind::Unrolled,
                       .capacity = count,
                       .body = std::move(body)});
}

Stmt intrinsic(Intrinsic::Kind kind, std::vector<Intrinsic::Address> addresses, int64_t number) {
  return make_stmt(Intrinsic{kind, std::move(addresses), number});
}

}  // namespace strop
