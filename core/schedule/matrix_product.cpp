#include "core/schedule/matrix_product.h"

#include <algorithm>

namespace strop {
namespace {

Expr without_widening(const Expr& expr) {
  return expr->op == Op::Cast && expr->type == Type::float32() ? expr->operands[0] : expr;
}

/// The load in an operand that tensor cores can take, or null.
Expr factor_of(const Expr& operand) {
  const bool is_tf32 = operand->op == Op::Call && operand->builtin->name == "tf32";
  Expr read = is_tf32 ? operand->operands[0] : without_widening(operand);
  const bool fits = read->type.is_float() && read->type.bits == (is_tf32 ? 32 : 16);
  return fits && read->op == Op::Load ? read : nullptr;
}

void check_loops(const Nest& nest) {
  const std::array<Var, 3>& tile = nest.tensor_cores->value;
  const size_t first = nest.loops.size() - tile.size();
  for (size_t i = 0; i < tile.size(); ++i) {
    const Loop& loop = nest.loops[first + i];
    if (loop.var != tile.at(i) || loop.reduced != (i == 2)) {
      throw InputError("its loops must be the innermost, in that order, and only the last reduced");
    }
  }
  for (size_t d = 0; d < first; ++d) {
    const Loop& loop = nest.loops[d];
    const bool is_thread = loop.kind == LoopKind::Thread;
    if (is_thread && (loop.reduced || loop.dimension == 0)) {
      throw InputError("its warps are `threadIdx.y` and `threadIdx.z`, and none is reduced");
    }
    if (d < nest.accumulator_depth() ? loop.reduced : !loop.reduced && !is_thread) {
      throw InputError("its accumulator must span all reduced loops, and no others but the warps'");
    }
  }
}

class OperandMatcher {
 public:
  OperandMatcher(const Program& program, const Stage& stage, const Nest& nest, const Domain& domain)
      : program_(program), stage_(stage), nest_(nest), domain_(domain) {}

  bool moves_with(const Expr& read, Var loop) const {
    return uses(substitute(read, domain_.axis_values()), loop);
  }

  /// `own` is the loop over the operand's rows or columns, and `other` that of the other operand.
  MatrixOperand match(const Expr& read, Var own, Var other) const {
    const std::string& name = program_.tensor(read->tensor).name;
    const Var depth = nest_.tensor_cores->value[2];
    MatrixOperand operand{read, tile_of(read)};
    const Expr in_loops = substitute(read, domain_.axis_values());
    const std::optional<size_t> across = only_dimension(in_loops, own);
    const std::optional<size_t> along = only_dimension(in_loops, depth);
    const size_t contiguous = read->indices.size() - (operand.tile.sharing.transposed ? 2 : 1);
    if (!across || !along || across == along || uses(in_loops, other) ||
        (across != contiguous && along != contiguous) || !is_plain(operand, *along)) {
      throw InputError("`{}` is not read as a matrix with consecutive rows or columns", name);
    }
    operand.depth_is_contiguous = along == contiguous;

    // Each row of a matrix is one aligned word of 16 bytes.
    std::vector<Index> distances = distances_in(operand.tile, read, nest_, domain_);
    const auto is_multiple = [&](const Index& index, int64_t unit) {
      return floor_mod(substitute(index, {{own, 0}, {depth, 0}}), unit) == 0;
    };
    std::vector<Index> next_row(distances.size());
    next_row[operand.depth_is_contiguous ? *across : *along] = 1;
    const int64_t word = matrix_row(read->type);
    if (!is_multiple(distances[*along], kMatrixSide) ||
        !is_multiple(operand.tile.offset(distances), word) ||
        !is_multiple(operand.tile.offset(next_row), word)) {
      throw InputError(
          "the matrices of `{}` are not aligned: split by multiples of 16, and pad by multiples of "
          "{}",
          name, word);
    }
    return operand;
  }

 private:
  SharedTile tile_of(const Expr& read) const {
    for (const auto& [sharing, step] : nest_.shares) {
      for (const SharedTile& tile : shared_tiles(stage_, nest_, domain_, sharing)) {
        if (same_element(tile.reads.front(), read)) return tile;
      }
    }
    throw InputError("`{}` has to be shared", program_.tensor(read->tensor).name);
  }

  /// The one dimension that the loop moves, if it does so element by element.
  static std::optional<size_t> only_dimension(const Expr& read, Var loop) {
    const auto moves = [&](const Index& subscript) { return subscript.uses(loop); };
    const auto found = std::ranges::find_if(read->indices, moves);
    if (std::ranges::count_if(read->indices, moves) != 1 || found->stride(loop) != 1) return {};
    return found - read->indices.begin();
  }

  /// Whether one axis alone sweeps the dimension, so that the tile's zeros start where it ends.
  bool is_plain(const MatrixOperand& operand, size_t dimension) const {
    int64_t moving = 0;
    for (const auto& [axis, sweep] :
         domain_.sweeps_at(nest_.depth_of(operand.tile.sharing.loop) + 1)) {
      if (!operand.read->indices[dimension].uses(axis)) continue;
      if (!sweep.exact) return false;
      moving += sweep.range.low != sweep.range.high ? 1 : 0;
    }
    return moving <= 1;
  }

  const Program& program_;
  const Stage& stage_;
  const Nest& nest_;
  const Domain& domain_;
};

}  // namespace

std::optional<std::array<Expr, 2>> matrix_factors(const Stage& stage) {
  if (!stage.reduction || plain_operation(stage.reduction->reducer) != Op::Add) return {};
  const Expr product = without_widening(stage.values[0]);
  if (product->op != Op::Mul) return {};
  std::array factors{factor_of(product->operands[0]), factor_of(product->operands[1])};
  if (!factors[0] || !factors[1] || factors[0]->type != factors[1]->type) return {};
  return factors;
}

std::array<MatrixOperand, 2> matrix_operands(const Program& program, const Stage& stage,
                                             const Nest& nest, const Domain& domain) {
  std::optional<std::array<Expr, 2>> factors = matrix_factors(stage);
  if (!factors) {
    throw InputError(
        "it is no sum of products of two float16 or bfloat16 tensors, or of `tf32` of two float32 "
        "tensors");
  }
  check_loops(nest);
  const auto [rows, columns, depth] = nest.tensor_cores->value;
  const OperandMatcher matcher(program, stage, nest, domain);
  auto& [left, right] = *factors;
  if (!matcher.moves_with(left, rows)) std::swap(left, right);
  return {matcher.match(left, rows, columns), matcher.match(right, columns, rows)};
}

}  // namespace strop
