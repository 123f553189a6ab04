// The layouts are those of the PTX manual, "Matrix Fragments for mma.m16n8k16 with floating point
// type". `ldmatrix.x4` loads four 8×8 matrices, and lane l names row l % 8 of matrix l / 8.
#include "core/lower/tensor_cores.h"

#include "core/support/integers.h"

namespace strop {
namespace {

using Kind = Intrinsic::Kind;

constexpr int64_t kLanes = 32;

// What one lane holds of a 16×16 operand, and of a 16×8 matrix of sums.
constexpr int64_t kOperandElements = 8;
constexpr int64_t kSumElements = 4;

}  // namespace

WarpProduct::WarpProduct(const Program& program, const StageLoops& loops, const SharedReads& shared,
                         Expr result, Expr start, Function& function)
    : loops_(loops),
      shared_(shared),
      function_(function),
      operands_(matrix_operands(program, loops.stage(), loops.nest(), loops.domain())),
      tile_(loops.nest().tensor_cores->value),
      warps_(loops.inner_loops(depth(),
                               [](const Loop& loop) { return loop.kind == LoopKind::Thread; })),
      result_(std::move(result)),
      start_(std::move(start)),
      lane_(function.add_var("lane")),
      sums_(function.add_buffer({function.buffer(result_->tensor).name + ".acc", Type::float32(),
                                 first_sum(matrices(0), 0)})) {}

int64_t WarpProduct::matrices(size_t side) const {
  return ceil_div(loops_.domain().capacity(tile_.at(side)).constant(), kMatrixSide);
}

Index WarpProduct::first_sum(const Index& row, const Index& half_column) const {
  return ((row * 2 * matrices(1)) + half_column) * kSumElements;
}

/// The left operand's four quarters go down and then along the depth; the right one's go along the
/// depth first, so that each half of its columns is one fragment.
Stmt WarpProduct::load_matrices(size_t side, TensorId fragments, Var step) const {
  const MatrixOperand& operand = operands_.at(side);
  const Index row = floor_mod(lane_, 8);
  const Index odd = floor_mod(floor_div(lane_, 8), 2) * 8;
  const Index late = floor_div(lane_, 16) * 8;
  const Index across = (side == 0 ? odd : late) + (operand.depth_is_contiguous ? row : 0);
  const Index along = (side == 0 ? late : odd) + (operand.depth_is_contiguous ? 0 : row);

  const Var matrix = function_.add_var("matrix");
  const Expr element = shared_.redirect(substitute(operand.read, loops_.domain().axis_values()));
  const Index offset =
      substitute(element->indices[0], {{tile_.at(side), (Index(matrix) * kMatrixSide) + across},
                                       {tile_[2], (Index(step) * kMatrixSide) + along}});
  return unrolled_loop(
      matrix, matrices(side),
      intrinsic(Kind::LoadMatrices,
                {{fragments, Index(matrix) * kOperandElements}, {element->tensor, offset}},
                operand.depth_is_contiguous ? 0 : 1));
}

Stmt WarpProduct::update() const {
  const Type type = operands_[0].read->type;
  const TensorId left = function_.add_buffer({"left", type, matrices(0) * kOperandElements});
  const TensorId right = function_.add_buffer({"right", type, matrices(1) * kOperandElements});
  const Var step = function_.add_var("step");
  const Var row = function_.add_var("row");
  const Var half = function_.add_var("column");
  const Stmt product =
      intrinsic(Kind::MultiplyMatrices, {{sums_, first_sum(row, half)},
                                         {left, Index(row) * kOperandElements},
                                         {right, Index(half) * (kOperandElements / 2)}});
  const Stmt body =
      block({load_matrices(0, left, step), load_matrices(1, right, step),
             unrolled_loop(row, matrices(0), unrolled_loop(half, 2 * matrices(1), product))});

  // A matrix that the depth only reaches into is filled up with zeros.
  const Index depth = loops_.bounds(update_depth() + 2).end;
  const Stmt steps =
      unrolled_loop(step, matrices(2), if_then(depth - 1 - (Index(step) * kMatrixSide), body));
  return thread_loop(lane_, 0, kLanes,
                     make_stmt(Allocate{left, make_stmt(Allocate{right, steps})}));
}

Stmt WarpProduct::on_each_lane(const Stmt& body) const {
  return loops_.wrap(depth(), warps_, thread_loop(lane_, 0, kLanes, body));
}

Stmt WarpProduct::write_back() const {
  const Var row = function_.add_var("row");
  const Var half = function_.add_var("column");
  const Var lower = function_.add_var("lower");
  const Var next = function_.add_var("next");
  Expr sum = load(Type::float32(), sums_, {first_sum(row, half) + (Index(lower) * 2) + next});
  if (start_) sum = binary(Op::Add, cast(Type::float32(), start_), sum);
  Stmt store = make_stmt(Store{result_->tensor, result_->indices[0], cast(result_->type, sum)});

  std::vector<Var> enclosing = loops_.nest().outer_vars(update_depth());
  for (const Var loop : {tile_[0], tile_[1]}) {
    store = if_then(loops_.domain().bounds(loop, enclosing).end - 1 - loop, store);
    enclosing.push_back(loop);
  }
  store = substitute(
      store, {{tile_[0], (Index(row) * kMatrixSide) + (Index(lower) * 8) + floor_div(lane_, 4)},
              {tile_[1], (Index(half) * 8) + (floor_mod(lane_, 4) * 2) + next}});
  const For pair{
      .var = next, .end = 2, .kind = LoopKind::Vector, .capacity = 2, .width = 2, .body = store};
  store = unrolled_loop(lower, 2, make_stmt(pair));
  return unrolled_loop(row, matrices(0), unrolled_loop(half, 2 * matrices(1), store));
}

Stmt WarpProduct::enclose(const Stmt& inner_loops) const {
  const Var i = function_.add_var("i");
  const Stmt clear = unrolled_loop(i, function_.buffer(sums_).size.constant(),
                                   make_stmt(Store{sums_, i, real_constant(Type::float32(), 0)}));
  const Stmt finish = on_each_lane(write_back());
  return make_stmt(Allocate{sums_, block({on_each_lane(clear), inner_loops, finish})});
}

}  // namespace strop
