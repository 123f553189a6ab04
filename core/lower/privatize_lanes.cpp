#include <map>

#include "core/lower/passes.h"

namespace strop {
namespace {

/// Interleaves the lanes' copies, so that an element that all lanes use is one vector.
class Privatizer {
 public:
  Privatizer(const For& lanes, Function& function) : lanes_(lanes), function_(function) {}

  Stmt run() {
    For loop = lanes_;
    loop.body = redirect(loop.body);
    Stmt stmt = make_stmt(loop);
    for (const auto& [original, copies] : copies_) stmt = make_stmt(Allocate{copies, stmt});
    return stmt;
  }

 private:
  void add_copies(TensorId original) {
    if (copies_.contains(original)) return;
    Buffer buffer = function_.buffer(original);
    if (buffer.size == 1) buffer.padding = Padding::Kept;
    buffer.size = buffer.size * lanes_.width;
    copies_[original] = function_.add_buffer(buffer);
  }

  /// Reads of a padded buffer ignore their guards, so those of a scalar must always be in range.
  Index spread(TensorId original, const Index& offset) const {
    return (function_.buffer(original).size == 1 ? 0 : offset * lanes_.width) + lanes_.var;
  }

  Expr redirect_access(const Expr& node) const {
    if (!is_access(node) || !copies_.contains(node->tensor)) return node;
    const TensorId copies = copies_.at(node->tensor);
    if (node->op == Op::Load) {
      return load(node->type, copies, {spread(node->tensor, node->indices[0])});
    }
    Indirection indirection = indirection_of(*node);
    indirection.offset = spread(node->tensor, indirection.offset);
    for (Indirection::Term& term : indirection.terms) {
      term.stride = spread(node->tensor, term.stride) - lanes_.var;
    }
    return indirect_load(node->type, copies, indirection);
  }

  Stmt redirect(const Stmt& stmt) {
    if (const auto* allocate = as<Allocate>(stmt)) {
      add_copies(allocate->buffer);
      return redirect(allocate->body);
    }
    Stmt head = map_own_expressions(stmt, [&](const Expr& expr) {
      return rewrite(expr, [&](const Expr& node) { return redirect_access(node); });
    });
    if (const auto* store = as<Store>(head); store != nullptr && copies_.contains(store->buffer)) {
      head = make_stmt(
          Store{copies_.at(store->buffer), spread(store->buffer, store->offset), store->value});
    }
    return map_children(head, [&](const Stmt& child) { return redirect(child); });
  }

  const For& lanes_;
  Function& function_;
  std::map<TensorId, TensorId> copies_;
};

}  // namespace

Stmt privatize_lanes(const Stmt& stmt, Function& function) {
  if (const auto* loop = as<For>(stmt); loop != nullptr && loop->kind == LoopKind::Vector) {
    return Privatizer(*loop, function).run();
  }
  return map_children(stmt, [&](const Stmt& child) { return privatize_lanes(child, function); });
}

}  // namespace strop
