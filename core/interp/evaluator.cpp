// The Evaluator's tensors, and how stages give their elements.
#include "core/interp/evaluator.h"

#include "core/interp/effect_runner.h"
#include "core/interp/reducer_fold.h"
#include "core/support/text.h"

namespace strop::interp {

Evaluator::Evaluator(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
                     SumBound sum_bound, SumRounding sum_rounding)
    : program_(program),
      sum_bound_(sum_bound),
      sum_rounding_(sum_rounding),
      variables_(program.var_names.size()) {
  add_program(sizes);
  for (const Parameter& parameter : program.parameters) {
    if (parameter.read) bind_input(parameter, inputs);
  }
}

// Values that repeat do not round like those of a continuum.
Evaluator::Evaluator(const Program& program, const Sizes& sizes, const DataPatterns& inputs,
                     SumRounding sum_rounding)
    : program_(program),
      sum_bound_(SumBound::Rigorous),
      sum_rounding_(sum_rounding),
      variables_(program.var_names.size()) {
  add_program(sizes);
  for (const Parameter& parameter : program.parameters) {
    if (parameter.read) storage(*parameter.read).pattern = &inputs.at(parameter.name);
  }
}

Evaluator::~Evaluator() = default;

void Evaluator::add_program(const Sizes& sizes) {
  bind_sizes(sizes);
  for (const Tensor& tensor : program_.tensors) add_storage(tensor);
  for (const Stage& stage : program_.stages) add_stage(stage);
}

void Evaluator::bind_sizes(const Sizes& sizes) {
  const std::vector<int64_t> values = size_values(program_, sizes);
  for (size_t i = 0; i < values.size(); ++i) {
    const Var size = program_.sizes[i];
    if (values[i] < 0) throw InputError("the size `{}` is negative", program_.name_of(size));
    variable(size) = values[i];
  }
  for (const Requirement& requirement : program_.requirements) {
    if (value_of(requirement.slack) < 0) throw InputError(requirement.message);
  }
}

void Evaluator::add_storage(const Tensor& tensor) {
  Storage& added = tensors_.emplace_back();
  added.array = tensor.constant.get();
  for (const Index& extent : tensor.shape) {
    added.shape.push_back(value_of(extent));
    if (__builtin_mul_overflow(added.size, added.shape.back(), &added.size)) {
      throw InputError("`{}` is too large to address", tensor.name);
    }
  }
}

void Evaluator::bind_input(const Parameter& parameter, const NamedArrays& inputs) {
  const auto found = inputs.find(parameter.name);
  if (found == inputs.end()) throw InputError("the input `{}` is missing", parameter.name);
  const TensorId tensor = parameter.read.value();
  require_layout(parameter.name, found->second, program_.tensor(tensor).type,
                 storage(tensor).shape);
  storage(tensor).array = &found->second;
}

void Evaluator::add_stage(const Stage& stage) {
  std::set<TensorId> written = local_tensors(stage);
  written.insert(stage.results.begin(), stage.results.end());
  for (const TensorId tensor : written) {
    Storage& target = storage(tensor);
    target.stage = &stage;
    target.memo = Memo(program_.tensor(tensor).type, target.size);
  }
  if (!stage.effect) return;
  for (size_t i = 0; i < stage.results.size(); ++i) {
    storage(stage.results[i]).earlier = stage.effect->earlier[i];
  }
  runners_.emplace(stage.id(), std::make_unique<EffectRunner>(*this, stage));
}

Estimate Evaluator::fetch(TensorId tensor, int64_t offset) {
  Storage& source = storage(tensor);
  if (source.array != nullptr) {
    return read_element(source.array->type(), source.array->data(), offset);
  }
  if (const DataPattern* pattern = source.pattern) {
    return read_element(pattern->values.type(), pattern->values.data(), pattern->position(offset));
  }
  if (source.stage == nullptr) throw InternalError("a tensor is read that nothing defines");

  const Stage& stage = *source.stage;
  if (!stage.effect) {
    if (const std::optional<Estimate> known = source.memo.get(offset)) return *known;
    compute(stage, offset);
    return source.memo.get(offset).value();
  }
  const bool is_own = &stage == context_.stage;
  if (!is_own) runner(stage).settle(tensor, offset);
  if (const std::optional<Estimate> value = peek(tensor, offset)) return *value;
  if (is_own && context_.doubts > 0) return {.error = Estimate::kUnbounded};
  throw InternalError("element {} of `{}` is read before it has a value", offset,
                      program_.tensor(tensor).name);
}

std::optional<Estimate> Evaluator::peek(TensorId tensor, int64_t offset) {
  const Storage& source = storage(tensor);
  const std::optional<Estimate> assigned = source.memo.get(offset);
  return assigned || !source.earlier ? assigned : fetch(*source.earlier, offset);
}

void Evaluator::compute(const Stage& stage, int64_t offset) {
  const auto inside = enter(stage);
  Storage& first = storage(stage.id());
  int64_t rest = offset;
  for (size_t dimension = first.shape.size(); dimension-- > 0;) {
    variable(stage.axes[dimension].var) = rest % first.shape[dimension];
    rest /= first.shape[dimension];
  }
  if (!stage.reduction) return first.memo.set(offset, evaluate(*stage.values[0]));

  const std::vector<Estimate> accumulators = reduce(stage);
  for (size_t i = 0; i < accumulators.size(); ++i) {
    storage(stage.results[i]).memo.set(offset, accumulators[i]);
  }
}

std::vector<Estimate> Evaluator::reduce(const Stage& stage) {
  const Reduction& reduction = stage.reduction.value();
  if (const std::optional<Op> combine = plain_operation(reduction.reducer)) {
    return {reduce_plainly(stage, *combine)};
  }
  ReducerFold fold(*this, stage, sum_bound_);
  std::vector<Estimate> inputs(stage.values.size());
  for_each_point(reduction.axes, [&] {
    for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = evaluate(*stage.values[i]);
    fold.include(inputs);
  });
  return fold.result();
}

Estimate Evaluator::reduce_plainly(const Stage& stage, Op combine) {
  const Reduction& reduction = stage.reduction.value();
  const ExprNode& term = *stage.values[0];
  const auto run = [&](auto fold) {
    if (reduction.start) fold.include(evaluate(*reduction.start));
    for_each_point(reduction.axes, [&] { fold.include(evaluate(term)); });
    return fold.result();
  };
  if (term.type.is_float() && combine == Op::Add)
    return run(FloatSum(term.type, sum_bound_, sum_rounding_));
  if (term.type.is_float() && combine == Op::Mul) return run(FloatProduct(term.type));
  return run(OrderlessFold(combine, term.type));
}

std::string Evaluator::describe_context() {
  const Stage& stage = *context_.stage;
  std::vector<std::string> positions;
  for (const Axis& axis : all_axes(stage)) {
    positions.push_back(fmt::format("{}={}", program_.name_of(axis.var), variable(axis.var)));
  }
  return fmt::format("in `{}`{}{}", program_.tensor(stage.id()).name,
                     positions.empty() ? "" : ", at ", join(positions));
}

}  // namespace strop::interp
