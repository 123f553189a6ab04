#include <algorithm>
#include <array>
#include <set>

#include "core/lower/gpu_passes.h"
#include "core/lower/passes.h"

namespace strop {
namespace {

/// Each split can double the code under it. Past this many, tiles keep their guards.
constexpr int kMostNestedSplits = 4;

/// Finds the conditions under which a statement holds only full tiles.
class FullTileConditions {
 public:
  FullTileConditions(const Stmt& stmt, std::optional<Var> var, const Facts& facts)
      : var_(var), facts_(facts) {
    collect(stmt);
  }

  /// Those that do not vary within it, and that the variable, if one is given, decides.
  const std::vector<Index>& found() const { return found_; }

 private:
  void collect(const Stmt& stmt) {
    if (const auto* loop = as<For>(stmt)) {
      if (!has_capacity(loop->kind)) {
        collect_under(loop->var, loop->body);
        return;
      }
      add(loop->end - loop->capacity);
      tile_[loop->var] = {0, loop->end.as_constant().value_or(loop->capacity) - 1};
      collect(loop->body);
      tile_.erase(loop->var);
      return;
    }
    if (const auto* branch = as<If>(stmt); branch != nullptr && is_empty(branch->otherwise)) {
      add_if_in_tile(branch->slack);
    }
    if (const auto* bind = as<Bind>(stmt)) {
      collect_under(bind->var, bind->body);
      return;
    }
    for (const Expr& expr : own_expressions(stmt)) {
      visit(expr, [&](const Expr& node) {
        if (node->op == Op::NonNegative) add_if_in_tile(node->indices[0]);
      });
    }
    for_each_child(stmt, [&](const Stmt& child) { collect(child); });
  }

  void collect_under(Var inner, const Stmt& body) {
    inner_.push_back(inner);
    collect(body);
    inner_.pop_back();
  }

  void add_if_in_tile(const Index& slack) {
    const auto in_tile = [&](Var var) { return tile_.contains(var); };
    if (std::ranges::any_of(variables(slack), in_tile)) add(slack);
  }

  bool is_decisive(const Index& slack) const { return !var_ || slack.uses(*var_); }

  void add(const Index& slack) {
    if (!is_decisive(slack)) return;
    for (const Index& part : conjuncts(slack)) {
      const std::optional<Range> range = range_over(part, tile_, facts_);
      if (!range) continue;
      const Index& worst = range->low;
      if (is_decisive(worst) && std::ranges::count(found_, worst) == 0 &&
          std::ranges::none_of(inner_, [&](Var var) { return worst.uses(var); })) {
        found_.push_back(worst);
      }
    }
  }

  std::optional<Var> var_;
  const Facts& facts_;
  std::vector<Var> inner_;
  std::map<Var, Range> tile_;
  std::vector<Index> found_;
};

class Versioner {
 public:
  explicit Versioner(Tails tails) : tails_(tails) {}

  Stmt version(const Stmt& stmt, const Facts& facts) const {
    if (const auto* loop = as<For>(stmt)) return version_loop(*loop, facts);
    if (const auto* branch = as<If>(stmt)) {
      return if_then(branch->slack, version(branch->then, given(facts, branch->slack)),
                     version(branch->otherwise, given(facts, -branch->slack - 1)));
    }
    return map_children(stmt, [&](const Stmt& child) { return version(child, facts); });
  }

 private:
  Stmt version_loop(For loop, const Facts& facts) const {
    if (const std::optional<Index> slack = next_condition(loop, facts)) {
      const std::optional<int64_t> stride = slack->stride(loop.var);
      if (loop.kind == LoopKind::Serial && stride) {
        const std::array<Stmt, 2> parts = peel(loop, *slack, *stride);
        const auto version_part = [&](size_t part) {
          return after(*slack, (part == 0) == (*stride < 0))
              .version(simplify(parts.at(part), facts), facts);
        };
        return block({version_part(0), version_part(1)});
      }
    }
    loop.body = version_body(loop, inside(facts, loop));
    return make_stmt(loop);
  }

  /// Where the loop cannot be peeled, each iteration picks its version.
  Stmt version_body(const For& loop, const Facts& facts) const {
    const std::optional<Index> slack = next_condition(loop, facts);
    if (!slack) return version(loop.body, facts);
    const auto under = [&](const Index& known) {
      const Facts narrowed = given(facts, known);
      For copy = loop;
      copy.body = simplify(loop.body, narrowed);
      return after(*slack, known == *slack).version_body(copy, narrowed);
    };
    return if_then(*slack, under(*slack), under(-*slack - 1));
  }

  std::optional<Index> next_condition(const For& loop, const Facts& facts) const {
    if (is_done_ || has_capacity(loop.kind) || std::ssize(split_on_) >= kMostNestedSplits)
      return std::nullopt;
    const Facts known = inside(facts, loop);
    const FullTileConditions conditions(loop.body, loop.var, known);
    for (const Index& slack : conditions.found()) {
      if (!split_on_.contains(slack) && !known.proves(slack) && !known.proves(-slack - 1)) {
        return slack;
      }
    }
    return std::nullopt;
  }

  /// Two loops, with `slack >= 0` in all of one and in none of the other.
  static std::array<Stmt, 2> peel(const For& loop, const Index& slack, int64_t stride) {
    const Index rest = slack - (Index(loop.var) * stride);
    const Index turn = stride < 0 ? floor_div(rest, -stride) + 1 : ceil_div(-rest, stride);
    For first = loop;
    For second = loop;
    first.end = min(loop.end, turn);
    second.begin = max(loop.begin, turn);
    (stride < 0 ? second : first).width = 1;
    return {make_stmt(first), make_stmt(second)};
  }

  Versioner after(const Index& slack, bool is_full) const {
    Versioner next = *this;
    next.is_done_ = !is_full && tails_ != Tails::Versioned;
    next.split_on_.insert(slack);
    return next;
  }

  Tails tails_;
  bool is_done_ = false;
  std::set<Index> split_on_;
};

}  // namespace

Stmt version_tails(const Stmt& stmt, const Facts& facts, Tails tails) {
  return Versioner(tails).version(stmt, facts);
}

Stmt version_between_barriers(const Stmt& stmt, const Facts& facts) {
  if (has_barrier(stmt)) {
    const auto* loop = as<For>(stmt);
    const Facts known = loop != nullptr ? inside(facts, *loop) : facts;
    return map_children(stmt,
                        [&](const Stmt& child) { return version_between_barriers(child, known); });
  }
  Facts full = facts;
  std::optional<Index> all;
  const FullTileConditions conditions(stmt, std::nullopt, facts);
  for (const Index& slack : conditions.found()) {
    if (full.proves(slack) || full.proves(-slack - 1)) continue;
    full.assume(slack);
    all = all ? min(*all, slack) : slack;
  }
  return all ? if_then(*all, simplify(stmt, full), stmt) : stmt;
}

}  // namespace strop
