// What a builder records: statements in the user's order, with jumps, on tensors that change.
// Its Vars and TensorIds are positions in its own tables, and none of a Program's.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/builder/place.h"
#include "core/builder/value.h"
#include "core/ir/program.h"

namespace strop::builder {

struct Variable {
  enum class Kind : uint8_t { Size, Counter, ReduceAxis };

  Kind kind = Kind::Size;
  std::string name;  ///< Empty for a reduce axis that takes the default.
  Place place;
};

/// A tensor through all its versions.
struct Declaration {
  enum class Kind : uint8_t { Placeholder, Scalar, Constant, Computed };

  Kind kind = Kind::Computed;
  Tensor tensor;
  Place place;
  std::optional<Value> body;  ///< What `compute` gave its elements, if that is one expression.
};

/// `var` runs over [begin, end).
struct Counter {
  Var var{};
  Value begin;
  Value end;
};

struct Element {
  TensorId tensor{};
  std::vector<Value> subscripts;
};

struct Fold {
  std::string name;  ///< Such as `sum`.
  std::vector<Counter> axes;
  std::vector<Value> inputs;
  Reducer reducer;
};

/// A choice, or the result of a function that is only an expression.
struct Alias {
  Value value;
};

enum class SlotId : int32_t {};

/// A part of an expression that depends on memory. It is worked out where it is used, so that a
/// condition there can guard it, unless memory has changed by then: see `find_snapshots`.
struct Slot {
  std::variant<Element, Fold, Alias> source;
  std::vector<Expr> leaves;  ///< What stands for it in expressions: one for each accumulator.
  std::set<Var> indices;     ///< As in a Value.
  std::set<TensorId> reads;  ///< Itself, or through other slots.
  bool reduces = false;      ///< Likewise.
  Place place;
};

/// A Load whose `tensor` is the slot, and whose `integer` is the position among its leaves.
Expr slot_leaf(Type type, SlotId slot, size_t position, int64_t weight);
std::optional<SlotId> slot_of(const Expr& node);

/// Calls `visitor` on the slots that the value itself has, and not on those within them.
void for_each_slot(const Value& value, const std::function<void(SlotId)>& visitor);

/// The values that a slot is made of.
std::vector<Value> operands(const Slot& slot);

/// Their indices, but for those that the slot reduces over.
std::set<Var> free_indices(const Slot& slot);

struct Statement;
using Body = std::vector<Statement>;

/// Marks the point at which a slot has its value.
struct Let {
  SlotId slot{};
};

struct Write {
  Element element;
  Value value;
};

struct Branch {
  Value condition;
  Body then;
  Body otherwise;
};

struct Loop {
  std::optional<Counter> counter;  ///< Without one, only a jump ends it.
  Body body;
};

struct Break {};

/// Leaves the body of the innermost Nest, with a value for each of its targets.
struct Return {
  std::vector<Value> values;
};

/// A `compute`, an `update` or a `mutate`. With no axes, it is also a variable or a function's
/// body.
struct Nest {
  std::vector<Counter> axes;  ///< From 0, over the targets' shape.
  std::vector<TensorId> targets;
  bool creates = false;  ///< Whether the targets are new, and last until the enclosing body ends.
  Body body;
};

/// Runs another program on tensors that have just the shapes of its parameters.
struct Splice {
  std::shared_ptr<const Program> program;
  Substitution sizes;
  std::vector<TensorId> arguments;
  std::vector<Requirement> requirements;  ///< The program's and the call's, in the trace's sizes.
};

struct Statement {
  std::variant<Let, Write, Branch, Loop, Break, Return, Nest, Splice> node;
  Place place;
};

template <typename Node>
const Node* as(const Statement& statement) {
  return std::get_if<Node>(&statement.node);
}

struct Trace {
  std::vector<Variable> variables;
  std::vector<Declaration> tensors;
  std::vector<Slot> slots;
  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();

  const Variable& operator[](Var var) const { return variables.at(static_cast<size_t>(var)); }
  const Declaration& operator[](TensorId id) const { return tensors.at(static_cast<size_t>(id)); }
  const Slot& operator[](SlotId id) const { return slots.at(static_cast<size_t>(id)); }
};

bool has_reduce_axis(const std::set<Var>& indices, const Trace& trace);

/// The statement's values, and not those of the statements in it.
std::vector<Value> own_values(const Statement& statement);

/// Calls `visitor` on the statement and on all those nested in it, outermost first.
void visit(const Statement& statement, const std::function<void(const Statement&)>& visitor);

/// The tensors that the statement changes or creates, but for those that end within it.
std::set<TensorId> tensors_written(const Statement& statement);
std::set<TensorId> tensors_read(const Trace& trace, const Statement& statement);

/// How many values a variable takes, if that depends on sizes alone.
std::optional<Index> fixed_extent(const Counter& counter, const Facts& sizes);

}  // namespace strop::builder
