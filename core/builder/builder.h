#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/builder/names.h"
#include "core/builder/trace.h"
#include "core/ir/array.h"

namespace strop::builder {

struct TensorRef {
  TensorId id{};
  Lifetime life;
};

/// What may be said of a new tensor. What is left empty takes a default.
struct Options {
  std::string name;
  std::optional<Type> type;
  std::vector<std::string> axes;
};

/// What a program is applied to: a tensor, or a value for a scalar.
using Input = std::variant<TensorRef, Value>;

/// Records a kernel call by call, and makes a Program of it. Every embedded language drives one.
///
/// Each `open_` starts a block, which the matching `close_` ends. A call that finds a fault throws
/// InputError and adds nothing to the kernel. A block that cannot be closed is to be abandoned.
class Builder {
 public:
  explicit Builder(Type default_type);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  // Declarations, in `declarations.cpp`.

  Value size(const std::string& name, const Place& place);
  TensorRef placeholder(const std::vector<Value>& shape, const Options& options,
                        const Place& place);
  TensorRef scalar(const Options& options, const Place& place);
  TensorRef constant(Array values, const std::string& name, const Place& place);
  Value reduce_axis(const Value& begin, const Value& end, const std::string& name,
                    const Place& place);

  Type default_type() const { return default_type_; }
  const Declaration& declaration(const TensorRef& tensor) const { return trace_[tensor.id]; }
  std::vector<Value> shape(const TensorRef& tensor) const;

  // Elements, in `elements.cpp`.

  Value read(const TensorRef& tensor, const std::vector<Value>& subscripts, const Place& place);
  void write(const TensorRef& tensor, const std::vector<Value>& subscripts, const Value& value,
             const Place& place);
  TensorRef copy(const TensorRef& tensor, Options options, const Place& place);
  TensorRef copy(Array values, const Options& options, const Place& place);

  /// For each `select`, `&&` and `||` of the user's. If its reads must be kept, it is kept as a
  /// whole, so that its condition still guards them.
  static Value with_guard(const Value& choice, const Place& place);

  /// A variable, as a tensor with no dimensions.
  TensorRef local(const Value& value, Options options, const Place& place);

  // Bodies that `return_` leaves, in `nests.cpp`. Opening gives the indices.

  std::vector<Value> open_compute(const std::vector<Value>& shape, const Options& options,
                                  const Place& place);
  std::vector<TensorRef> close_compute();
  std::vector<Value> open_update(const TensorRef& tensor, const std::vector<std::string>& axes,
                                 const Place& place);
  void close_update();
  std::vector<Value> open_mutate(const std::vector<Value>& domain,
                                 const std::vector<std::string>& axes, const Place& place);
  void close_mutate();

  /// A function is written out at each call. Its `identity` is what shows recursion.
  void open_call(const std::string& name, const void* identity, const Place& place);
  std::optional<Value> close_call();

  void return_(const std::vector<Value>& values, const Place& place);

  // Control flow, in `blocks.cpp`.

  void open_if(const Value& condition, const Place& place);
  void open_elif(const Value& condition, const Place& place);
  void open_else(const Place& place);
  void close_branch();
  Value open_for(const Value& begin, const Value& end, const std::string& name, const Place& place);

  /// A loop's condition is read in each round, so it is made inside and given to `break_unless`.
  void open_while(const Place& place);
  void break_unless(const Value& condition, const Place& place);
  void close_loop();
  void break_(const Place& place);

  size_t open_blocks() const { return frames_.size() - 1; }

  /// Ends blocks as if they had never been opened, until only that many are open.
  void abandon(size_t remaining);

  // Reductions, in `reductions.cpp`. Their axes are values that `reduce_axis` gave.

  /// By Add, Mul, Min or Max.
  Value reduce(Op combine, const Value& value, const std::vector<Value>& axes,
               std::optional<Type> type, const Place& place);

  /// The first index of the Min or the Max.
  Value arg_reduce(Op extreme, const Value& value, const Value& axis, const Place& place);

  std::vector<Value> reduce(const std::string& name, Reducer reducer, std::vector<Value> inputs,
                            const std::vector<Value>& axes, const Place& place);

  /// A step or a merge, which returns the next accumulators. Opening gives its arguments.
  std::vector<Value> open_rule(const std::vector<Type>& accumulators,
                               const std::vector<Type>& others, const Place& place);
  std::vector<Expr> close_rule();

  // Whole programs, in `application.cpp` and `finish.cpp`.

  /// Takes an input for each parameter that is read, and gives a tensor for each that is written.
  std::vector<TensorRef> apply(const Program& program, const std::vector<Input>& inputs,
                               const std::vector<std::string>& names, const Place& place);

  /// A verified program that does what the arguments' last values need. Building may go on.
  Program finish(const std::string& name, const std::vector<TensorRef>& arguments) const;

 private:
  /// A block that is open.
  struct Frame {
    enum class Role : uint8_t { Kernel, Then, Else, Loop, Compute, Update, Mutate, Call, Rule };

    /// Where an `else` would go, if the last statement is an `if`.
    struct OpenBranch {
      Moment since = 0;
      int elifs = 0;
    };

    Role role = Role::Kernel;
    Place place;
    Moment begin = Timeline::kStart;
    size_t statements_before = 0;
    Body body;
    std::optional<OpenBranch> open_branch;

    std::optional<Value> condition;  ///< Of a Then.
    bool is_elif = false;            ///< A Then that ends the Else around it too.
    std::vector<Counter> counters;
    Options options;                 ///< Of a Compute. A Call has a name.
    std::optional<TensorId> target;  ///< Of an Update.
    std::vector<Type> results;       ///< Of a Rule.
    const void* identity = nullptr;  ///< Of a Call.
    bool uses_reduce_axis = false;   ///< A Call that must come down to an expression.

    bool takes_returns() const { return role >= Role::Compute; }
  };
  using Role = Frame::Role;
  class Application;

  Lifetime from_now() const { return {trace_.timeline, trace_.timeline->now()}; }
  Lifetime for_ever() const { return {trace_.timeline, Timeline::kStart}; }
  const Facts& size_facts() const { return trace_.timeline->sizes; }

  Value add_variable(Variable variable, const Lifetime& life);
  Value add_counter(Variable variable, const Value& begin, const Value& end);
  Value extent_value(const Index& extent) const;
  std::vector<Index> extents(const std::vector<Value>& shape) const;
  TensorRef declare(Declaration::Kind kind, Tensor tensor, const Place& place);
  const Declaration& usable(const TensorRef& tensor) const;
  const Declaration& writable(const TensorRef& tensor) const;
  void require_whole(const Value& value, std::string_view subject) const;

  Element element(const TensorRef& tensor, const std::vector<Value>& subscripts) const;
  std::vector<Value> add_slot(Slot slot, const std::vector<Type>& types, const Spelling& spelling);
  Value as_one_slot(const Value& value, const Place& place);
  TensorRef copy_as(const TensorRef& tensor, const std::vector<Index>& shape,
                    const Options& options, const Place& place);

  Value recorded(const Value& value);
  size_t open_counters() const;
  void require_room(size_t statements, size_t blocks) const;
  void append(Statement statement);
  void open(Frame frame);
  Frame& innermost(std::initializer_list<Role> expected);
  Frame close();
  void close_else();

  std::vector<Value> open_nest(Frame frame, const std::vector<Index>& shape);
  void append_nest(Frame frame, std::vector<TensorId> targets, bool creates);
  std::vector<TensorRef> close_as_tensors(const std::vector<Type>& types);
  Value close_as_value(Value value);
  TensorRef close_definition(const std::function<Value()>& value, const Place& place);

  std::vector<Counter> counters_of(const std::vector<Value>& axes) const;

  Type default_type_;
  Trace trace_;
  std::vector<Frame> frames_ = {Frame()};
  size_t statements_ = 0;
  Names tensor_names_;
  std::map<std::string, Value> sizes_;
  std::map<Var, Counter> reduce_axes_;
};

}  // namespace strop::builder
