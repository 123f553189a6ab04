#include "core/builder/effects.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/builder/evaluate.h"
#include "core/builder/flow.h"
#include "core/support/overloaded.h"

namespace strop::builder {
namespace {

/// What the jumps at some place do.
struct Jumps {
  std::vector<Expr> targets;  ///< The elements that a return assigns.

  /// True while their blocks are running: the Nest's, if it needs one, then those of the loops in
  /// it.
  std::vector<Expr> flags;
};

Stmt set(const Expr& flag, bool value) {
  return make_stmt(Assign{flag, integer_constant(Type::boolean(), value ? 1 : 0)});
}

/// Whether a return may skip something that is outside all loops.
bool skips_ahead(const Body& body) {
  return std::ranges::any_of(body, [&](const Statement& statement) {
    if (&statement != &body.back()) return exits(statement).returns;
    const auto* branch = as<Branch>(statement);
    return branch != nullptr && (skips_ahead(branch->then) || skips_ahead(branch->otherwise));
  });
}

class Lowering {
 public:
  explicit Lowering(Assembly& assembly) : assembly_(assembly), program_(assembly.program) {}

  /// One round of a nest.
  Stmt round(const Nest& nest, const Site& site) {
    Jumps jumps;
    std::vector<Index> own_element;
    for (const Counter& axis : nest.axes) own_element.push_back(site.vars.at(axis.var));
    for (const TensorId target : nest.targets) {
      const TensorId id = assembly_.latest(target);
      jumps.targets.push_back(load(program_.tensor(id).type, id, own_element));
    }
    if (!skips_ahead(nest.body)) return sequence(nest.body, site, jumps);
    return with_flag(site, jumps,
                     [&](const Jumps& inner) { return sequence(nest.body, site, inner); });
  }

  Stmt sequence(std::span<const Statement> body, const Site& site, const Jumps& jumps) {
    std::vector<Stmt> done;
    for (; !body.empty(); body = body.subspan(1)) {
      const Statement& statement = body.front();
      const auto rest = [&](const Site& later) { return sequence(body.subspan(1), later, jumps); };
      if (allocates(statement)) {
        done.push_back(with_locals(statement, site, rest));
        break;
      }
      done.push_back(lower(statement, site, jumps));
      if (body.size() > 1 && exits(statement).jumps()) {
        done.push_back(when(jumps.flags.back(), rest(site.sometimes())));
        break;
      }
    }
    return block(done);
  }

 private:
  bool allocates(const Statement& statement) const {
    if (const auto* let = as<Let>(statement)) return assembly_.snapshots.contains(let->slot);
    const auto* nest = as<Nest>(statement);
    return nest != nullptr && nest->creates;
  }

  /// A statement that makes tensors, which last for the `rest` of its body.
  Stmt with_locals(const Statement& statement, Site site,
                   const std::function<Stmt(const Site&)>& rest) {
    Prelude prelude;
    if (const auto* let = as<Let>(statement)) {
      take_snapshot(let->slot, site, prelude);
    } else {
      const Nest& nest = *as<Nest>(statement);
      for (const TensorId target : nest.targets)
        prelude.locals.push_back(assembly_.add_version(target));
      prelude.statements.push_back(loops(nest, nest.axes, site));
    }
    site.changing.insert(prelude.locals.begin(), prelude.locals.end());
    return prelude.before(rest(site));
  }

  void take_snapshot(SlotId slot, const Site& site, Prelude& prelude) {
    std::vector<TensorId> tensors;
    for (const Expr& leaf : assembly_.trace[slot].leaves) {
      const Expr value = evaluate(leaf, site, prelude, assembly_);
      tensors.push_back(prelude.locals.emplace_back(assembly_.add_snapshot(slot, leaf->type)));
      prelude.statements.push_back(make_stmt(Assign{load_scalar(tensors.back(), program_), value}));
    }
    assembly_.taken[slot] = std::move(tensors);
  }

  Stmt lower(const Statement& statement, const Site& site, const Jumps& jumps) {
    return std::visit(Overloaded{
                          [&](const Write& write) { return lower(write, statement.place, site); },
                          [&](const Branch& branch) { return lower(branch, site, jumps); },
                          [&](const Loop& loop) { return lower(loop, site, jumps); },
                          [&](const Break&) { return set(jumps.flags.back(), false); },
                          [&](const Return& exit) { return lower(exit, site, jumps); },
                          [&](const Nest& nest) { return loops(nest, nest.axes, site); },
                          [](const auto&) { return block({}); },
                      },
                      statement.node);
  }

  Stmt lower(const Write& write, const Place& place, const Site& site) {
    Prelude prelude;
    const Expr value = evaluate(write.value.typed.expr, site, prelude, assembly_);
    const Expr element = access(write.element, "writes", place, site, prelude, assembly_);
    return prelude.before(make_stmt(Assign{element, value}));
  }

  Stmt lower(const Return& exit, const Site& site, const Jumps& jumps) {
    Prelude prelude;
    std::vector<Stmt> stores;
    for (size_t i = 0; i < exit.values.size(); ++i) {
      const Expr value = evaluate(exit.values[i].typed.expr, site, prelude, assembly_);
      stores.push_back(make_stmt(Assign{jumps.targets[i], value}));
    }
    for (const Expr& flag : jumps.flags) stores.push_back(set(flag, false));
    return prelude.before(block(stores));
  }

  Stmt lower(const Branch& branch, const Site& site, const Jumps& jumps) {
    Prelude prelude;
    const Expr condition =
        evaluate_condition(branch.condition.typed.expr, site, prelude, assembly_);
    if (condition->op == Op::Constant) {
      return prelude.before(
          sequence(condition->integer != 0 ? branch.then : branch.otherwise, site, jumps));
    }
    const Stmt then = sequence(branch.then, site.assuming(condition, true), jumps);
    const Stmt otherwise = sequence(branch.otherwise, site.assuming(condition, false), jumps);
    return prelude.before(when(condition, then, otherwise));
  }

  Stmt lower(const Loop& loop, const Site& site, const Jumps& jumps) {
    if (!exits(loop.body).jumps()) {
      return counted_loop(loop.counter.value(), site, assembly_,
                          [&](const Site& inner) { return sequence(loop.body, inner, jumps); });
    }
    return with_flag(site, jumps, [&](const Jumps& inner) {
      if (loop.counter) return stopping_loop(*loop.counter, loop.body, site, inner);
      return make_stmt(While{inner.flags.back(), sequence(loop.body, site.sometimes(), inner)});
    });
  }

  /// A counted loop that is left early counts in a variable, so that it really stops.
  Stmt stopping_loop(const Counter& counter, const Body& body, const Site& site,
                     const Jumps& jumps) {
    Prelude prelude;
    const auto add_variable = [&](const Value& bound, const std::string& role) {
      const Expr value = evaluate_position(bound, site, prelude, assembly_);
      const TensorId id = assembly_.add_temporary(site.stage + role, Type::int64());
      prelude.locals.push_back(id);
      prelude.statements.push_back(make_stmt(Assign{load_scalar(id, program_), value}));
      return load_scalar(id, program_);
    };
    const Expr next = add_variable(counter.begin, ".next");
    const Expr end = add_variable(counter.end, ".end");

    const Var var = assembly_.add_counter(counter);
    Site inner = site.with_counter(counter.var, var).sometimes();
    inner.from_data.insert(var);
    const Stmt round = make_stmt(Bind{var, next, sequence(body, inner, jumps)});
    const Stmt step =
        make_stmt(Assign{next, binary(Op::Add, next, integer_constant(Type::int64(), 1))});
    const Expr goes_on = binary(Op::And, jumps.flags.back(), binary(Op::Less, next, end));
    return prelude.before(make_stmt(While{goes_on, block({round, step})}));
  }

  Stmt loops(const Nest& nest, std::span<const Counter> axes, const Site& site) {
    if (axes.empty()) return round(nest, site);
    return counted_loop(axes.front(), site, assembly_,
                        [&](const Site& inner) { return loops(nest, axes.subspan(1), inner); });
  }

  Stmt with_flag(const Site& site, Jumps jumps, const std::function<Stmt(const Jumps&)>& body) {
    const TensorId flag = assembly_.add_temporary(site.stage + ".running", Type::boolean());
    jumps.flags.push_back(load_scalar(flag, program_));
    return make_stmt(Allocate{flag, block({set(jumps.flags.back(), true), body(jumps)})});
  }

  Assembly& assembly_;
  const Program& program_;
};

/// The targets come first, so that the stage goes by their name.
std::vector<TensorId> results_of(const Statement& statement) {
  const auto* nest = as<Nest>(statement);
  std::vector<TensorId> results = nest != nullptr ? nest->targets : std::vector<TensorId>();
  for (const TensorId tensor : tensors_written(statement)) {
    if (std::ranges::count(results, tensor) == 0) results.push_back(tensor);
  }
  return results;
}

bool can_be_axis(const Loop& loop, const Trace& trace) {
  return loop.counter && fixed_extent(*loop.counter, trace.timeline->sizes) &&
         !exits(loop.body).jumps();
}

}  // namespace

void add_effect_stage(const Statement& statement, Assembly& assembly) {
  const auto* nest = as<Nest>(statement);
  const auto* loop = as<Loop>(statement);
  const std::vector<TensorId> written = results_of(statement);
  Site site = assembly.site(assembly.trace[written.front()].tensor.name);

  Stage stage;
  Effect effect;
  for (const TensorId tensor : written) {
    const bool is_new =
        nest != nullptr && nest->creates && stage.results.size() < nest->targets.size();
    effect.earlier.push_back(is_new ? std::nullopt : std::optional(assembly.latest(tensor)));
    stage.results.push_back(assembly.add_version(tensor));
    site.changing.insert(stage.results.back());
  }

  Lowering lowering(assembly);
  if (nest != nullptr) {
    stage.axes = assembly.add_axes(nest->axes, site);
    effect.body = lowering.round(*nest, site);
  } else if (loop != nullptr && can_be_axis(*loop, assembly.trace)) {
    stage.axes = assembly.add_axes({*loop->counter}, site);
    effect.body = lowering.sequence(loop->body, site, {});
  } else {
    effect.body = lowering.sequence({&statement, 1}, site, {});
  }
  stage.effect = std::move(effect);
  assembly.program.stages.push_back(std::move(stage));
}

}  // namespace strop::builder
