#include "tests/property/program_generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/ir/verify.h"
#include "tests/property/expression_generator.h"

namespace strop {
namespace {

/// The lowest index of the greatest value that is a number.
Reducer argmax(Type type) {
  const Expr best = argument(type, 0);
  const Expr place = argument(Type::int32(), 1);
  const Expr value = argument(type, 2);
  const Expr index = argument(Type::int32(), 3);
  const Expr ties = binary(Op::And, binary(Op::Equal, best, value), binary(Op::Less, index, place));
  const Expr wins = binary(Op::Or, binary(Op::Less, best, value), ties);
  const std::vector rule{select(wins, value, best), select(wins, index, place)};
  return {{identity(Op::Max, type), identity(Op::Min, Type::int32())}, rule, rule};
}

/// The sum and the count of the positive inputs.
Reducer positives(Type type) {
  const Expr sum = argument(type, 0);
  const Expr count = argument(Type::int32(), 1);
  const Expr x = argument(type, 2);
  const Expr positive = binary(Op::Less, identity(Op::Add, type), x);
  return {{identity(Op::Add, type), identity(Op::Add, Type::int32())},
          {select(positive, binary(Op::Add, sum, x), sum),
           binary(Op::Add, count, cast(Type::int32(), positive))},
          {binary(Op::Add, sum, x), binary(Op::Add, count, argument(Type::int32(), 3))}};
}

/// Each accumulator goes on from the other, so any change of order shows.
Reducer recurrence(Type type) {
  const Expr older = argument(type, 0);
  const Expr newer = argument(type, 1);
  return {{integer_constant(type, 0), integer_constant(type, 1)},
          {newer, binary(Op::Sub, argument(type, 2), older)}};
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : dice_(seed), expressions_(program_, dice_) {
    program_.name = "kernel";
    for (const char* name : {"M", "N", "K"}) program_.sizes.push_back(program_.add_var(name));
  }

  Program program() {
    for (int left = dice_.between(1, 4); left > 0; --left) {
      Stage stage = dice_.percent(40) ? effect() : dice_.percent(50) ? map() : reduction();
      for (const TensorId result : stage.results) defined_.push_back(result);
      program_.stages.push_back(std::move(stage));
    }
    choose_outputs();
    verify(program_);
    return program_;
  }

 private:
  Index any_extent() { return dice_.percent(12) ? Index(5) : Index(dice_.pick(program_.sizes)); }

  std::vector<Index> any_shape() {
    if (!defined_.empty() && dice_.percent(60)) return program_.tensor(defined_.back()).shape;
    std::vector<Index> shape(dice_.pick({0, 1, 1, 1, 2, 2, 2}));
    for (Index& extent : shape) extent = any_extent();
    return shape;
  }

  TensorId add_tensor(Type type, const std::vector<Index>& shape) {
    return program_.add_tensor({fmt::format("T{}", program_.tensors.size()), type, shape});
  }

  Var add_counter(Visible& visible, std::optional<Index> extent) {
    const Var var = program_.add_var(fmt::format("v{}", program_.var_names.size()));
    visible.counters.push_back({var, std::move(extent)});
    return var;
  }

  std::vector<Axis> add_axes(Visible& visible, const std::vector<Index>& extents) {
    std::vector<Axis> axes;
    for (const Index& extent : extents) axes.push_back({add_counter(visible, extent), extent});
    return axes;
  }

  Stage map() {
    Visible visible{.tensors = defined_};
    const std::vector<Index> shape = any_shape();
    const Type type = expressions_.usual_type();
    return {.results = {add_tensor(type, shape)},
            .axes = add_axes(visible, shape),
            .values = {expressions_.value(type, visible)}};
  }

  Stage reduction() {
    std::vector<Index> shape = any_shape();
    std::vector<Index> reduced;
    if (!shape.empty() && dice_.percent(60)) {
      reduced.push_back(shape.back());
      shape.pop_back();
    }
    if (reduced.empty() || (shape.size() < 2 && dice_.percent(25))) reduced.push_back(any_extent());

    Visible visible{.tensors = defined_};
    Stage stage{.axes = add_axes(visible, shape)};
    Reduction& fold = stage.reduction.emplace(Reduction{add_axes(visible, reduced)});
    const Type type = typing::arithmetic_type(expressions_.usual_type());
    stage.values = {expressions_.value(type, visible)};
    switch (dice_.below(4)) {
      case 0:
        fold.reducer = argmax(type);
        stage.values.push_back(index_value(Type::int32(), fold.axes.back().var));
        break;
      case 1: fold.reducer = positives(type); break;
      case 2: fold.reducer = recurrence(type); break;
      default: fold.reducer = plain_reducer(dice_.pick({Op::Add, Op::Min, Op::Max}), type);
    }
    for (const Expr& start : fold.reducer.identities) {
      stage.results.push_back(add_tensor(start->type, shape));
    }
    return stage;
  }

  Stage effect() {
    Stage stage{.effect = Effect{}};
    const std::vector<Index> shape = any_shape();
    const bool fresh = dice_.percent(25);
    std::vector<Index> domain = shape;
    if (!fresh && dice_.percent(35)) {
      domain.insert(dice_.percent(50) ? domain.begin() : domain.end(), any_extent());
    }
    Visible visible{.tensors = defined_};
    stage.axes = add_axes(visible, domain);

    if (fresh) {
      // Other elements have no value yet, so the statements work on a local.
      const Type type = expressions_.usual_type();
      stage.results = {add_tensor(type, shape)};
      stage.effect->earlier = {std::nullopt};
      const Expr own = load(type, stage.id(), own_subscripts(stage));
      stage.effect->body = with_local(type, {}, visible, {}, 2, own);
      return stage;
    }
    for (int left = dice_.pick({1, 1, 2}); left > 0; --left) add_version(stage, shape);
    std::ranges::copy(stage.results, std::back_inserter(visible.tensors));
    stage.effect->body =
        block({assignment(stage.id(), visible), sequence(visible, stage.results, 2)});
    return stage;
  }

  /// A result that starts as an earlier tensor, which later stages may still read.
  void add_version(Stage& stage, const std::vector<Index>& shape) {
    std::vector<TensorId> choices = defined_;
    std::erase_if(choices, [&](TensorId id) { return program_.tensor(id).shape != shape; });
    const TensorId earlier = choices.empty() || dice_.percent(30)
                                 ? expressions_.add_input(expressions_.usual_type(), shape)
                                 : dice_.pick(choices);
    if (dice_.percent(30)) defined_.push_back(earlier);
    stage.results.push_back(add_tensor(program_.tensor(earlier).type, shape));
    stage.effect->earlier.emplace_back(earlier);
    origins_[stage.results.back()] = origins_.contains(earlier) ? origins_.at(earlier) : earlier;
  }

  Stmt assignment(TensorId target, const Visible& visible) {
    const auto [place, guard] = expressions_.access(target, visible, 90);
    Expr value = expressions_.value(place->type, visible);
    if (!place->type.is_bool() && dice_.percent(50)) value = binary(Op::Add, place, value);
    return when(guard, make_stmt(Assign{place, value}));
  }

  Stmt sequence(const Visible& visible, const std::vector<TensorId>& writable, int depth) {
    std::vector<Stmt> statements;
    for (int left = dice_.pick({1, 1, 2}); left > 0; --left) {
      statements.push_back(statement(visible, writable, depth));
    }
    return block(statements);
  }

  Stmt statement(Visible visible, const std::vector<TensorId>& writable, int depth) {
    const auto inner = [&] { return sequence(visible, writable, depth - 1); };
    switch (depth == 0 ? 0 : dice_.below(9)) {
      case 1:
      case 2: {
        const Expr condition = expressions_.condition(visible);
        const Stmt then = inner();
        return when(condition, then, dice_.percent(50) ? inner() : block({}));
      }
      case 3:
      case 4: {
        const Index extent = visible.counters.size() < 3 ? any_extent() : 3;
        const bool triangular = !visible.counters.empty() && dice_.percent(25);
        const Index end = triangular ? min(extent, dice_.pick(visible.counters).var) : extent;
        const Var var = add_counter(visible, extent);
        return serial_loop(var, dice_.pick({0, 0, 1}), end, inner());
      }
      case 5: return data_loop(visible, writable, depth - 1);
      case 6: {
        const std::vector<Index> shape(dice_.below(2), any_extent());
        return with_local(expressions_.usual_type(), shape, visible, writable, depth - 1, nullptr);
      }
      default: return assignment(dice_.pick(writable), visible);
    }
  }

  /// A loop of up to three trips, as the data says.
  Stmt data_loop(Visible visible, const std::vector<TensorId>& writable, int depth) {
    const Expr trips = expressions_.position(4, visible);
    const Var var = add_counter(visible, std::nullopt);
    const Stmt body = sequence(visible, writable, depth);
    if (dice_.percent(50)) {
      const Var end = add_counter(visible, std::nullopt);
      return make_stmt(Bind{end, trips, serial_loop(var, 0, end, body)});
    }
    const Expr count = load(Type::int64(), add_tensor(Type::int64(), {}), {});
    const auto number = [](int64_t value) { return integer_constant(Type::int64(), value); };
    const Stmt trip = block({make_stmt(Bind{var, count, body}),
                             make_stmt(Assign{count, binary(Op::Add, count, number(1))})});
    return make_stmt(
        Allocate{count->tensor, block({make_stmt(Assign{count, number(0)}),
                                       make_stmt(While{binary(Op::Less, count, trips), trip})})});
  }

  /// Fills a local, works with it, and leaves it in `outlet` if there is one.
  Stmt with_local(Type type, const std::vector<Index>& shape, Visible visible,
                  std::vector<TensorId> writable, int depth, const Expr& outlet) {
    const TensorId local = add_tensor(type, shape);
    Visible filling = visible;
    const Stage elements{.axes = add_axes(filling, shape)};
    Stmt fill = make_stmt(
        Assign{load(type, local, own_subscripts(elements)), expressions_.value(type, filling)});
    for (const Axis& axis : elements.axes) fill = serial_loop(axis.var, 0, axis.extent, fill);

    visible.tensors.push_back(local);
    writable.push_back(local);
    const Stmt work = sequence(visible, writable, depth);
    const Stmt use = outlet ? make_stmt(Assign{outlet, load(type, local, {})})
                            : assignment(writable.front(), visible);
    return make_stmt(Allocate{local, block({fill, work, use})});
  }

  /// A version of an input goes back into the caller's buffer, if no later one did.
  void choose_outputs() {
    std::set<TensorId> read;
    for (auto stage = program_.stages.rbegin(); stage != program_.stages.rend(); ++stage) {
      for (const TensorId result : stage->results) {
        if (result != program_.stages.back().id() &&
            !dice_.percent(read.contains(result) ? 20 : 70)) {
          continue;
        }
        const auto home = std::ranges::find_if(program_.parameters, [&](const Parameter& each) {
          return origins_.contains(result) && each.read == origins_.at(result) && !each.written;
        });
        if (home != program_.parameters.end() && dice_.percent(80)) {
          home->written = result;
        } else {
          program_.parameters.push_back({.name = program_.tensor(result).name, .written = result});
        }
      }
      read.merge(tensors_read(*stage));
    }
  }

  Dice dice_;
  Program program_;
  ExpressionGenerator expressions_;
  std::vector<TensorId> defined_;
  std::map<TensorId, TensorId> origins_;  ///< The first version of each later one.
};

}  // namespace

Program random_program(uint64_t seed) { return Generator(seed).program(); }

}  // namespace strop
