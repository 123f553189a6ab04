#include "core/lower/passes.h"

namespace strop {
namespace {

/// How far `offset` moves when `var` does, if that is the same wherever `var` and `other` are.
std::optional<Index> uniform_stride(const Index& offset, Var var, Var other) {
  const Index stride = substitute(offset, {{var, Index(var) + 1}}) - offset;
  return stride.uses(var) || stride.uses(other) ? std::nullopt : std::optional(stride);
}

/// Matches `for row: vector lane: to[row * s + lane] = from[lane * t + row]`.
Stmt transpose_copy(const For& rows) {
  const For* lanes = rows.kind == LoopKind::Serial ? as<For>(rows.body) : nullptr;
  if (lanes == nullptr || lanes->kind != LoopKind::Vector || !lanes->end.as_constant()) return {};
  const int64_t size = lanes->width;
  const auto* store = as<Store>(lanes->body);
  if (store == nullptr || store->value->op != Op::Load || store->value->tensor == store->buffer ||
      lanes->end.constant() % size != 0) {
    return {};
  }
  // A raw integer with spare bits is not copied as it is, but extended.
  const Type type = store->value->type;
  if (type.is_fixed() && type.bits != 8 * type.bytes()) return {};
  const Index& to = store->offset;
  const Index& from = store->value->indices[0];
  const std::optional<Index> to_stride = uniform_stride(to, rows.var, lanes->var);
  const std::optional<Index> from_stride = uniform_stride(from, lanes->var, rows.var);
  if (to.stride(lanes->var) != 1 || from.stride(rows.var) != 1 || !to_stride || !from_stride ||
      from_stride == 0 || from_stride == 1) {
    return {};
  }

  std::vector<Stmt> squares;
  for (int64_t lane = 0; lane < lanes->end.constant(); lane += size) {
    const Substitution corner{{rows.var, rows.begin + (Index(rows.var) * size)},
                              {lanes->var, lane}};
    squares.push_back(
        make_stmt(Transpose{{store->buffer, substitute(to, corner), *to_stride},
                            {store->value->tensor, substitute(from, corner), *from_stride},
                            size}));
  }
  const Index count = max(floor_div(rows.end - rows.begin, size), 0);
  return block({serial_loop(rows.var, 0, count, block(squares)),
                serial_loop(rows.var, rows.begin + (count * size), rows.end, rows.body)});
}

/// Joins the loops round a vector copy into one, if both sides run through them without a gap.
std::optional<For> collapse(const For& outer) {
  const auto* next = as<For>(outer.body);
  if (next == nullptr || (outer.kind != LoopKind::Serial && outer.kind != LoopKind::Unrolled)) {
    return std::nullopt;
  }
  if (next->kind == LoopKind::Vector) return outer;
  const std::optional<For> inner = collapse(*next);
  if (!inner || inner->begin != 0 || !inner->end.as_constant()) return std::nullopt;
  const For& lanes = *as<For>(inner->body);
  const auto* store = as<Store>(lanes.body);
  const auto runs_on = [&](const Index& offset) {
    const std::optional<int64_t> step = offset.stride(inner->var);
    return step && offset.stride(outer.var) == *step * inner->end.constant();
  };
  if (store == nullptr || store->value->op != Op::Load || !lanes.end.as_constant() ||
      !runs_on(store->offset) || !runs_on(store->value->indices[0])) {
    return std::nullopt;
  }
  return For{.var = inner->var,
             .begin = outer.begin * inner->end,
             .end = outer.end * inner->end,
             .body = substitute(inner->body, {{outer.var, 0}})};
}

}  // namespace

Stmt transpose_copies(const Stmt& stmt) {
  const auto* loop = as<For>(stmt);
  const std::optional<For> rows = loop != nullptr ? collapse(*loop) : std::nullopt;
  const Stmt transposed = rows ? transpose_copy(*rows) : nullptr;
  return transposed ? transposed : map_children(stmt, transpose_copies);
}

}  // namespace strop
