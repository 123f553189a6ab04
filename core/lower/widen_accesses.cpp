#include <bit>
#include <set>

#include "core/lower/gpu_passes.h"
#include "core/lower/thread_block.h"

namespace strop {
namespace {

/// Stages one vector's consecutive loads and stores in private arrays.
class Widener {
 public:
  /// `lanes` has exactly one vector's iterations.
  Widener(const For& lanes, Function& function) : lanes_(lanes), function_(function) {
    visit(lanes.body, [&](const Stmt& stmt) {
      if (const auto* store = as<Store>(stmt)) written_.insert(store->buffer);
    });
  }

  Stmt run() {
    For loop = lanes_;
    loop.body = widen(loop.body);
    Stmt stmt = block({block(reads_), make_stmt(loop), block(writes_)});
    for (const TensorId word : words_) stmt = make_stmt(Allocate{word, stmt});
    return stmt;
  }

 private:
  /// The start of the access, if the vector's elements can move as one.
  std::optional<Intrinsic::Address> word_at(TensorId id, const Index& offset) const {
    const Memory memory = function_.buffer(id).memory;
    const Index first = offset - lanes_.var;
    const bool aligned = memory == Memory::Shared && floor_mod(first, lanes_.width) == 0;
    if (first.uses(lanes_.var) || (memory != Memory::Device && !aligned)) return std::nullopt;
    return Intrinsic::Address{id, first};
  }

  TensorId add_word(TensorId original) {
    const Buffer& buffer = function_.buffer(original);
    return words_.emplace_back(function_.add_buffer({.name = buffer.name + ".word",
                                                     .type = buffer.type,
                                                     .size = lanes_.width,
                                                     .memory = Memory::Private}));
  }

  /// Iterations are independent, so a lone store's loads may all come first.
  bool can_come_first(const Expr& read) const {
    return as<Store>(lanes_.body) != nullptr || !written_.contains(read->tensor);
  }

  /// Only loads that are always evaluated may be moved.
  void stage_loads(const Expr& expr) {
    const bool lazy = expr->op == Op::Select || expr->op == Op::And || expr->op == Op::Or;
    for (size_t i = 0; i < (lazy ? 1 : expr->operands.size()); ++i) stage_loads(expr->operands[i]);
    if (expr->op != Op::Load || !can_come_first(expr) || staged(expr) != expr) return;
    if (const auto from = word_at(expr->tensor, expr->indices[0])) {
      const TensorId word = add_word(expr->tensor);
      reads_.push_back(intrinsic(Intrinsic::Kind::Copy, {{word, 0}, *from}, lanes_.width));
      staged_.emplace_back(expr, load(expr->type, word, {lanes_.var}));
    }
  }

  Expr staged(const Expr& node) const {
    for (const auto& [original, replacement] : staged_) {
      if (node->op == Op::Load && same_element(original, node)) return replacement;
    }
    return node;
  }

  Stmt widen(const Stmt& stmt) {
    if (as<Block>(stmt) != nullptr || as<Allocate>(stmt) != nullptr) {
      return map_children(stmt, [&](const Stmt& child) { return widen(child); });
    }
    const auto* store = as<Store>(stmt);
    if (store == nullptr) return stmt;
    stage_loads(store->value);
    const Expr value = rewrite(store->value, [&](const Expr& node) { return staged(node); });
    const auto to = word_at(store->buffer, store->offset);
    if (!to || stmt != lanes_.body) return make_stmt(Store{store->buffer, store->offset, value});
    const TensorId word = add_word(store->buffer);
    writes_.push_back(intrinsic(Intrinsic::Kind::Copy, {*to, {word, 0}}, lanes_.width));
    return make_stmt(Store{word, lanes_.var, value});
  }

  const For& lanes_;
  Function& function_;
  std::set<TensorId> written_;
  std::vector<std::pair<Expr, Expr>> staged_;
  std::vector<TensorId> words_;
  std::vector<Stmt> reads_;
  std::vector<Stmt> writes_;
};

}  // namespace

Stmt widen_accesses(const Stmt& stmt, Function& function) {
  const auto* loop = as<For>(stmt);
  if (loop == nullptr || loop->kind != LoopKind::Vector) {
    return map_children(stmt, [&](const Stmt& child) { return widen_accesses(child, function); });
  }
  const int64_t count = loop->end.as_constant().value_or(0);
  const auto width = static_cast<uint64_t>(loop->width);
  if (count == 0 || width == 1 || !std::has_single_bit(width) || count % loop->width != 0)
    return stmt;

  For lanes = *loop;
  lanes.end = lanes.capacity = loop->width;
  if (count == loop->width) return Widener(lanes, function).run();
  const Var vector = function.add_var("vector");
  lanes.body = substitute(loop->body, {{loop->var, (Index(vector) * loop->width) + loop->var}});
  return unrolled_loop(vector, count / loop->width, Widener(lanes, function).run());
}

}  // namespace strop
