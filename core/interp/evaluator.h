#pragma once

#include <cstdint>
#include <exception>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/interp/interpreter.h"
#include "core/interp/memo.h"
#include "core/interp/pattern.h"

namespace strop::interp {

class EffectRunner;

/// Where the elements of one tensor come from.
struct Storage {
  std::vector<int64_t> shape;
  int64_t size = 1;
  const Array* array = nullptr;          ///< For an input or a constant.
  const DataPattern* pattern = nullptr;  ///< For an input that has no array.
  const Stage* stage = nullptr;
  std::optional<TensorId> earlier;  ///< Has the elements that an effect did not assign.
  Memo memo;
};

/// The element that an access reaches.
struct Location {
  std::optional<int64_t> offset;  ///< Empty if it is out of range, but may not be reached at all.
  bool is_certain = true;         ///< If not, a correct kernel may reach another.
};

/// Gives a variable another value until the end of the scope.
template <typename Value>
class Override {
 public:
  Override(Value& variable, Value value)
      : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  Value& variable_;
  Value saved_;
};

bool has_gather(const Expr& expr);

/// Ends an evaluation that passed its limit of steps.
struct OutOfSteps : std::exception {};

/// The state behind an Interpreter: the tensors, the variables, and the meaning of expressions.
///
/// Stages own their variables and never depend on themselves, so one table of variables serves the
/// whole chain of stages that are waiting for an element.
class Evaluator {
 public:
  Evaluator(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
            SumBound sum_bound, SumRounding sum_rounding = SumRounding::Nearest);
  Evaluator(const Program& program, const Sizes& sizes, const DataPatterns& inputs,
            SumRounding sum_rounding);
  ~Evaluator();

  const Program& program() const { return program_; }
  Storage& storage(TensorId tensor) { return tensors_[static_cast<size_t>(tensor)]; }
  int64_t& variable(Var var) { return variables_[static_cast<size_t>(var)]; }
  EffectRunner& runner(const Stage& effect) { return *runners_.at(effect.id()); }

  /// The element, computed if need be.
  Estimate fetch(TensorId tensor, int64_t offset);

  /// What the running effect has in an element of its own.
  std::optional<Estimate> peek(TensorId tensor, int64_t offset);

  int64_t value_of(const Index& index);
  Estimate evaluate(const ExprNode& node);

  /// A reducer's rule, on those Arguments.
  void apply(const std::vector<Expr>& rule, std::span<const Estimate> arguments,
             std::span<Estimate> results);

  /// Throws OutOfRangeError if every correct kernel would fail at this Load or Gather.
  Location locate(const ExprNode& access, const char* verb);

  /// Calls `visitor` with the axes' variables at each point, in row-major order.
  template <typename Visitor>
  void for_each_point(std::span<const Axis> axes, const Visitor& visitor) {
    check_steps();
    if (axes.empty()) return visitor();
    const int64_t extent = value_of(axes.front().extent);
    for (int64_t position = 0; position < extent; ++position) {
      variable(axes.front().var) = position;
      for_each_point(axes.subspan(1), visitor);
    }
  }

  /// What is being evaluated.
  struct Context {
    const Stage* stage = nullptr;
    int doubts = 0;  ///< The enclosing choices that a correct kernel may make the other way.
  };
  const Context& context() const { return context_; }
  Override<Context> enter(const Stage& stage) { return {context_, {.stage = &stage}}; }
  Override<int> doubt() { return {context_.doubts, context_.doubts + 1}; }

  /// "in `Y`, at i=3, j=0".
  std::string describe_context();

  /// Whether some correct kernel could find a subscript out of range in what was evaluated.
  bool may_fail() const { return may_fail_; }
  void allow_failure() { may_fail_ = true; }

  int64_t uncertain_comparisons() const { return uncertain_comparisons_; }
  int64_t steps() const { return steps_; }
  void limit_steps(int64_t steps) { step_limit_ = steps; }
  void check_steps() const {
    if (steps_ > step_limit_) throw OutOfSteps();
  }

 private:
  // In evaluator.cpp.
  void add_program(const Sizes& sizes);
  void bind_sizes(const Sizes& sizes);
  void add_storage(const Tensor& tensor);
  void add_stage(const Stage& stage);
  void bind_input(const Parameter& parameter, const NamedArrays& inputs);
  void compute(const Stage& stage, int64_t offset);
  std::vector<Estimate> reduce(const Stage& stage);
  Estimate reduce_plainly(const Stage& stage, Op combine);

  // In expressions.cpp.
  int64_t value_of_compound(const Atom& atom);
  Estimate operand(const ExprNode& node, size_t position);
  Estimate evaluate_access(const ExprNode& node);
  Estimate evaluate_call(const ExprNode& node);
  Estimate evaluate_comparison(const ExprNode& node);
  Estimate evaluate_connective(const ExprNode& node, bool decisive);
  Estimate evaluate_select(const ExprNode& node);
  void report_out_of_range(const ExprNode& access, const char* verb, size_t dimension,
                           int64_t subscript);

  const Program& program_;
  SumBound sum_bound_;
  SumRounding sum_rounding_;
  std::vector<int64_t> variables_;  ///< By Var.
  std::vector<Storage> tensors_;    ///< By TensorId.
  std::map<TensorId, std::unique_ptr<EffectRunner>> runners_;
  std::span<const Estimate> arguments_;
  Context context_;
  bool may_fail_ = false;
  int64_t uncertain_comparisons_ = 0;
  int64_t steps_ = 0;
  int64_t step_limit_ = std::numeric_limits<int64_t>::max();
};

}  // namespace strop::interp
