#include "core/lower/passes.h"

namespace strop {
namespace {

Index simplify_condition(const Index& slack, const Facts& facts) {
  const auto [low, high] = facts.bounds(slack);
  if (low && *low >= 0) return 0;
  if (high && *high < 0) return -1;
  return facts.simplify(slack);
}

Stmt simplify_loop(For loop, const Facts& facts) {
  loop.begin = facts.simplify(loop.begin);
  loop.end = facts.simplify(loop.end);
  const Index trips = facts.simplify(loop.end - loop.begin);
  if (facts.proves(-trips)) return block({});
  if (trips == 1) return simplify(substitute(loop.body, {{loop.var, loop.begin}}), facts);
  loop.body = simplify(loop.body, inside(facts, loop));
  return is_empty(loop.body) ? loop.body : make_stmt(loop);
}

Stmt simplify_branch(const If& branch, const Facts& facts) {
  const Index slack = simplify_condition(branch.slack, facts);
  if (slack.as_constant()) return simplify(if_then(slack, branch.then, branch.otherwise), facts);
  return if_then(slack, simplify(branch.then, given(facts, slack)),
                 simplify(branch.otherwise, given(facts, -slack - 1)));
}

}  // namespace

Facts given(Facts facts, const Index& slack) {
  facts.assume(slack);
  return facts;
}

Facts inside(Facts facts, const For& loop) {
  facts.assume_range(loop.var, loop.begin, loop.end);
  return facts;
}

Stmt simplify(const Stmt& stmt, const Facts& facts) {
  if (is_empty(stmt)) return stmt;
  if (const auto* loop = as<For>(stmt)) return simplify_loop(*loop, facts);
  if (const auto* branch = as<If>(stmt)) return simplify_branch(*branch, facts);

  const auto decide = [&](const Expr& node) {
    if (node->op != Op::NonNegative) return node;
    return non_negative(simplify_condition(node->indices[0], facts));
  };
  Stmt head = map_own_expressions(stmt, [&](const Expr& expr) { return rewrite(expr, decide); });
  head = map_own_indices(head, [&](const Index& index) { return facts.simplify(index); });
  return map_children(head, [&](const Stmt& child) { return simplify(child, facts); });
}

}  // namespace strop
