#include "core/frontend/assignment.h"

#include <span>
#include <utility>

#include "core/frontend/ranges.h"

namespace strop::notation {
namespace {

class Assignment {
 public:
  Assignment(const ResolvedStatement& statement, Scope& scope)
      : statement_(statement),
        syntax_(statement.syntax),
        name_(syntax_.target.text),
        scope_(scope),
        program_(scope.program) {}

  void run() {
    if (!statement_.target) create_tensor();
    TensorBinding& binding = scope_.tensors.at(name_);
    const Tensor tensor = program_.tensor(binding.latest);
    check_type(tensor.type);

    Stage stage;
    std::vector<Index> own_element;
    for (size_t d = 0; d < statement_.rank(); ++d) {
      const IndexVariable& index = statement_.indices[d];
      stage.axes.push_back(shifted_axis(index.var, binding.origin[d], tensor.shape[d]));
      own_element.emplace_back(index.var);
      if (statement_.target) restrict_to(index, binding.origin[d], tensor.shape[d]);
    }
    define_value(stage, load(tensor.type, binding.latest, std::move(own_element)));

    if (statement_.target || folds_into_held_value()) binding.latest = program_.add_tensor(tensor);
    stage.results = {binding.latest};
    program_.stages.push_back(std::move(stage));
  }

 private:
  bool folds_into_held_value() const {
    return syntax_.assign.fold && !syntax_.assign.from_identity;
  }

  /// The tensor's first version: the statement's result, or the caller's buffer that it folds into.
  void create_tensor() {
    const Declaration* output = scope_.find_output(name_);
    if (folds_into_held_value() && output == nullptr) {
      scope_.fail(
          syntax_.left_span,
          fmt::format("`{}` holds nothing yet for `{}` to fold into", name_, syntax_.assign.text),
          fmt::format("start from the identity with `{}!`", syntax_.assign.text));
    }
    Tensor tensor{.name = name_, .type = result_type()};
    if (output != nullptr && output->type) tensor.type = *output->type;
    typing::require_storable(tensor.type);
    TensorBinding binding;
    for (const IndexVariable& index : std::span(statement_.indices).first(statement_.rank())) {
      binding.origin.push_back(index.range->begin);
      tensor.shape.push_back(extent_of(*index.range, scope_.facts));
    }
    binding.latest = program_.add_tensor(std::move(tensor));
    scope_.tensors[name_] = std::move(binding);
  }

  Type result_type() const {
    const Type type = statement_.value.type();
    const std::optional<Op> fold = syntax_.assign.fold;
    return fold == Op::Add || fold == Op::Mul ? typing::arithmetic_type(type) : type;
  }

  /// A declared type admits no narrowing. An inferred one admits it among floats, and in the whole
  /// part of fixed point, as otherwise `Y(i) += 1` could not be written for an int8.
  void check_type(Type type) const {
    if (type.is_bool() && syntax_.assign.fold && !result_type().is_bool()) {
      scope_.fail(
          syntax_.value.span,
          fmt::format("cannot fold {} into `{}`, which is bool", to_string(result_type()), name_),
          "fold bools with `min=` for \"all\" or `max=` for \"any\"");
    }
    const Declaration* output = scope_.find_output(name_);
    const Type given = statement_.value.type();
    const bool declared = output != nullptr && output->type;
    const bool same_family =
        !type.is_bool() && type.is_float() == given.is_float() && type.fraction >= given.fraction;
    if (typing::fits(statement_.value, type) || (same_family && !declared)) return;
    scope_.fail(syntax_.value.span,
                fmt::format("this is {}, which would be narrowed to the {} of `{}`",
                            to_string(given), to_string(type), name_),
                fmt::format("cast it with `{}(...)`, or give `{}` a wider type from the start",
                            to_string(type), name_));
  }

  /// From here on the variable counts from 0, where the user's index is `first`.
  Axis shifted_axis(Var var, const Index& first, const Index& extent) {
    shift_[var] = var + first;
    return {var, extent};
  }

  /// Notes the ends at which the index's range may stop short of the tensor's.
  void restrict_to(const IndexVariable& index, const Index& origin, const Index& extent) {
    if (index.range->begin == origin && extent_of(*index.range, scope_.facts) == extent) return;
    Facts facts = scope_.facts;
    facts.assume_range(index.var, 0, extent);
    const Index user_value = index.var + origin;
    for (const Index& margin :
         {user_value - index.range->begin, index.range->end - 1 - user_value}) {
      if (facts.proves(margin)) continue;
      const Expr inside = non_negative(margin);
      is_written_ = is_written_ ? binary(Op::And, is_written_, inside) : inside;
    }
  }

  Expr where_written(const Expr& inside, const Expr& outside) const {
    return is_written_ ? select(is_written_, inside, outside) : inside;
  }

  std::vector<Axis> reduced_axes() {
    std::vector<Axis> axes;
    for (const IndexVariable& index : std::span(statement_.indices).subspan(statement_.rank())) {
      axes.push_back(
          shifted_axis(index.var, index.range->begin, extent_of(*index.range, scope_.facts)));
    }
    return axes;
  }

  /// Makes the comparisons that the ranges decide constant, so that padding by 0 is a plain copy.
  Expr settle_guards(const Expr& value) const {
    Facts facts = scope_.facts;
    for (const IndexVariable& index : statement_.indices) {
      facts.assume_range(index.var, index.range->begin, index.range->end);
    }
    return rewrite(value, [&](const Expr& node) {
      return node->op == Op::NonNegative && facts.proves(node->indices[0]) ? non_negative(0) : node;
    });
  }

  void define_value(Stage& stage, const Expr& previous) {
    const Type type = previous->type;
    std::vector<Axis> reduced = reduced_axes();
    const Expr value =
        substitute(settle_guards(typing::convert(statement_.value, type).expr), shift_);
    if (reduced.empty()) {
      const Expr updated =
          folds_into_held_value()
              ? cast(type, typing::arithmetic(*syntax_.assign.fold, {previous}, {value}).expr)
              : value;
      stage.values = {where_written(updated, previous)};
      return;
    }

    const Op combine = syntax_.assign.fold.value();
    typing::require_foldable(combine, type);
    const Expr neutral = identity(combine, type);
    stage.values = {where_written(value, neutral)};
    stage.reduction = Reduction{std::move(reduced), plain_reducer(combine, type)};
    if (folds_into_held_value()) {
      stage.reduction->start = previous;
    } else if (is_written_) {
      stage.reduction->start = where_written(neutral, previous);
    }
  }

  const ResolvedStatement& statement_;
  const Statement& syntax_;
  const std::string& name_;
  Scope& scope_;
  Program& program_;
  Substitution shift_;
  Expr is_written_;  ///< Whether the statement writes an element. Null if it writes them all.
};

}  // namespace

void add_assignment(const ResolvedStatement& statement, Scope& scope) {
  Assignment(statement, scope).run();
}

}  // namespace strop::notation
