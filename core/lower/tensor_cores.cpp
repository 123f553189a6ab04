// The layouts are those of the PTX manual, "Matrix Fragments for mma.m16n8k16 with floating point
// type" and "for mma.m16n8k8". In both an operand is 16 lines across and 32 bytes deep. Of each
// quarter, lane l holds the (l % 4)th four bytes of line l / 4.
#include "core/lower/tensor_cores.h"

#include "core/support/integers.h"

namespace strop {
namespace {

using Kind = Intrinsic::Kind;

constexpr int64_t kLanes = 32;

/// What one lane holds of a 16×8 matrix of sums.
constexpr int64_t kSumElements = 4;

/// Where a quarter of an operand starts.
struct Corner {
  Index across;
  Index along;
};

/// The left operand's quarters go down and then along the depth; the right one's go along the depth
/// first, so that each half of its columns is one fragment.
Corner corner_of(size_t side, const Index& quarter, Type type) {
  const Index odd = floor_mod(quarter, 2);
  const Index late = floor_div(quarter, 2);
  return {(side == 0 ? odd : late) * 8, (side == 0 ? late : odd) * matrix_row(type)};
}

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

Expr WarpProduct::shared_element(size_t side, const Index& across, const Index& along) const {
  const Expr read = substitute(operands_.at(side).read, loops_.domain().axis_values());
  return substitute(shared_.redirect(read), {{tile_.at(side), across}, {tile_[2], along}});
}

/// In `ldmatrix.x4`, lane l names row l % 8 of quarter l / 8. It transposes only 16-bit elements.
Stmt WarpProduct::load_matrix(size_t side, const Intrinsic::Address& to, const Index& across,
                              const Index& along) const {
  const bool is_straight = operands_.at(side).depth_is_contiguous;
  const Corner corner = corner_of(side, floor_div(lane_, 8), type());
  const Index row = floor_mod(lane_, 8);
  const Expr first = shared_element(side, across + corner.across + (is_straight ? row : 0),
                                    along + corner.along + (is_straight ? 0 : row));
  Stmt whole =
      intrinsic(Kind::LoadMatrices, {to, {first->tensor, first->indices[0]}}, is_straight ? 0 : 1);
  if (type() != Type::float32()) return whole;

  const Var quarter = function_.add_var("quarter");
  const auto round_each = [&](const Expr& element) {
    const Store store{to.buffer, to.offset + quarter, call(*find_builtin("tf32"), {element})};
    return unrolled_loop(quarter, 4, make_stmt(store));
  };
  if (is_straight)
    return block({whole, round_each(load(type(), to.buffer, {to.offset + quarter}))});
  const Corner own = corner_of(side, quarter, type());
  return round_each(shared_element(side, across + own.across + floor_div(lane_, 4),
                                   along + own.along + floor_mod(lane_, 4)));
}

Stmt WarpProduct::update() const {
  const int64_t held = matrix_row(type());  // By each lane, of a matrix that is twice as deep.
  const TensorId left = function_.add_buffer({"left", type(), matrices(0) * held});
  const TensorId right = function_.add_buffer({"right", type(), matrices(1) * held});
  const Var step = function_.add_var("step");
  const Index along = Index(step) * 2 * held;
  const auto load_side = [&](size_t side, TensorId fragments) {
    const Var matrix = function_.add_var("matrix");
    return unrolled_loop(
        matrix, matrices(side),
        load_matrix(side, {fragments, Index(matrix) * held}, Index(matrix) * kMatrixSide, along));
  };
  const Var row = function_.add_var("row");
  const Var half = function_.add_var("column");
  const Stmt product = intrinsic(Kind::MultiplyMatrices, {{sums_, first_sum(row, half)},
                                                          {left, Index(row) * held},
                                                          {right, Index(half) * (held / 2)}});
  const Stmt body =
      block({load_side(0, left), load_side(1, right),
             unrolled_loop(row, matrices(0), unrolled_loop(half, 2 * matrices(1), product))});

  // A matrix that the depth only reaches into is filled up with zeros.
  const Index depth = loops_.bounds(update_depth() + 2).end;
  const int64_t count = ceil_div(loops_.domain().capacity(tile_[2]).constant(), 2 * held);
  const Stmt steps = unrolled_loop(step, count, if_then(depth - 1 - along, body));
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
