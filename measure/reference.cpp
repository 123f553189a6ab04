#include "measure/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/interp/pattern.h"
#include "core/interp/split_mix.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "measure/widen.h"

namespace strop {
namespace {

// Budgets are in the interpreter's steps, of about ten nanoseconds each.
constexpr int64_t kStepsForEverything = 4'000'000;
constexpr int64_t kStepsForSamples = 4'000'000;
constexpr int64_t kStepsForSuspects = 200'000'000;

constexpr int64_t kGuessedIterations = 16;  ///< Of a loop whose length is not constant.

constexpr int64_t kFewestSamples = 16;
constexpr int64_t kMostSamples = 256;

double count_steps(const std::vector<Expr>& exprs) {
  double steps = 0;
  for (const Expr& expr : exprs) steps += static_cast<double>(expr->weight);
  return steps;
}

double count_steps(const Stmt& stmt) {
  double steps = count_steps(own_expressions(stmt));
  for_each_child(stmt, [&](const Stmt& child) { steps += count_steps(child); });
  const auto* loop = as<For>(stmt);
  if (loop == nullptr) return as<While>(stmt) != nullptr ? steps * kGuessedIterations : steps;
  const int64_t length = (loop->end - loop->begin).as_constant().value_or(kGuessedIterations);
  return steps * static_cast<double>(std::max<int64_t>(length, 0));
}

/// For one point of the stage's axes.
double count_steps(const Stage& stage) {
  if (stage.effect) return count_steps(stage.effect->body);
  const double steps = count_steps(expressions(stage));
  if (!stage.reduction || plain_operation(stage.reduction->reducer)) return steps;
  const Reducer& reducer = stage.reduction->reducer;
  return steps + (count_steps(reducer.step) * (reducer.is_ordered() ? 1 : kMostReducerPasses));
}

/// Whether interpreting every output costs no more than compiling, or than sampling would.
bool is_small(const Program& program) {
  double steps = 0;
  for (const Stage& stage : program.stages) {
    double stage_steps = count_steps(stage);
    for (const Axis& axis : all_axes(stage)) {
      stage_steps *= static_cast<double>(std::max<int64_t>(axis.extent.constant(), 1));
    }
    steps += stage_steps;
  }
  return steps <= kStepsForEverything ||
         std::ranges::all_of(program.parameters, [&](const Parameter& parameter) {
           return !parameter.written ||
                  count_elements(program.tensor(*parameter.written)) <= kFewestSamples;
         });
}

/// `[3, 7]`, or nothing for a scalar.
std::string format_subscripts(const std::vector<int64_t>& shape, int64_t offset) {
  if (shape.empty()) return "";
  std::vector<std::string> subscripts(shape.size());
  for (size_t dimension = shape.size(); dimension-- > 0;) {
    subscripts[dimension] = std::to_string(offset % shape[dimension]);
    offset /= shape[dimension];
  }
  return fmt::format("[{}]", join(subscripts));
}

std::string format_value(Type type, const Estimate& value) {
  if (type.is_float() && type.bits < 64) return fmt::format("{:.9g}", value.real);
  if (type.is_float()) return fmt::format("{}", value.real);
  if (type.fraction == 0) return fmt::format("{}", value.integer);
  return fmt::format("{} (raw {})", value.real, value.integer);
}

/// Whether the bits past the element's width are not those that extend its value.
bool has_stray_bits(Type type, const std::byte* elements, int64_t offset) {
  return type.is_fixed() && read_element(type, elements, offset).integer !=
                                read_element(raw_type(type), elements, offset).integer;
}

}  // namespace

ReferenceProgram::ReferenceProgram(const Program& program, Sizes sizes)
    : program_(specialize(program, sizes)), sizes_(std::move(sizes)) {}

const PlainRun& ReferenceProgram::in_double_precision() {
  if (!in_double_precision_) in_double_precision_.emplace(widen(program_), sizes_);
  return *in_double_precision_;
}

const PlainRun& ReferenceProgram::in_own_types() {
  if (!in_own_types_) in_own_types_.emplace(program_, sizes_);
  return *in_own_types_;
}

Reference::Reference(ReferenceProgram& source, const Inputs& inputs, SumBound sum_bound,
                     SumRounding sum_rounding, uint64_t seed)
    : program_(&source.program()),
      interpreter_(*program_, source.sizes(), inputs, sum_bound, sum_rounding) {
  for (size_t position = 0; position < program_->parameters.size(); ++position) {
    if (const auto written = program_->parameters[position].written) {
      outputs_.push_back({.position = position, .tensor = *written});
    }
  }
  for (Output& output : outputs_) take_samples(output, seed);
  if (!is_small(*program_)) {
    filter_by_plain_run(source, inputs);
    return;
  }
  interpreter_.check_data();
  for (Output& output : outputs_) output.filter = Filter(interpreter_, output.tensor);
}

void Reference::filter_by_plain_run(ReferenceProgram& source, const Inputs& inputs) {
  if (const auto expected = source.in_double_precision()(inputs)) {
    build_filters(*expected);
    if (!find_bad_filter()) return;
  } else {
    interpreter_.check_data();
  }

  // Double precision gives other answers where a narrower float overflows.
  std::optional<std::string> fault = "it finds a subscript out of range";
  if (const auto expected = source.in_own_types()(inputs)) {
    build_filters(*expected);
    fault = find_bad_filter();
  } else if (may_fail()) {
    throw OutOfRangeError("rounding takes a subscript of `{}` out of range", program_->name);
  }
  if (fault) {
    throw InternalError("`{}` is miscompiled even with a plain schedule: {}", program_->name,
                        *fault);
  }
}

bool Reference::may_fail() {
  interpreter_.check_data();
  return interpreter_.may_fail();
}

void Reference::take_samples(Output& output, uint64_t seed) {
  const int64_t size = count_elements(program_->tensor(output.tensor));
  const int64_t last_step = interpreter_.steps() + kStepsForSamples;
  SplitMix random(seed);
  for (int64_t taken = 0; taken < std::min(size, kMostSamples); ++taken) {
    if (taken >= kFewestSamples && interpreter_.steps() > last_step) break;
    // Always take the last element, which is in the tail of every loop.
    const bool in_order = taken == 0 || size <= kMostSamples;
    const int64_t offset = in_order
                               ? size - 1 - taken
                               : static_cast<int64_t>(random.below(static_cast<uint64_t>(size)));
    output.sample_offsets.push_back(offset);
    output.samples.push_back(interpreter_.element(output.tensor, offset));
  }
}

void Reference::build_filters(const NamedArrays& expected) {
  for (Output& output : outputs_) {
    const Array& values = expected.at(program_->parameters[output.position].name);
    output.filter = Filter(with_type(values, program_->tensor(output.tensor).type), output.samples);
  }
}

std::optional<std::string> Reference::find_bad_filter() {
  for (const Output& output : outputs_) {
    const Type type = program_->tensor(output.tensor).type;
    for (size_t i = 0; i < output.samples.size(); ++i) {
      const Estimate compiled = output.filter.expected(output.sample_offsets[i]);
      if (admits(type, output.samples[i], compiled)) continue;
      return describe(output, output.sample_offsets[i], "is " + format_value(type, compiled));
    }
  }
  return std::nullopt;
}

void Reference::poison(const Arguments& arguments) const {
  for (const Output& output : outputs_) {
    if (program_->parameters[output.position].read) continue;
    output.filter.poison(arguments.bytes(output.position).data());
  }
}

Comparison Reference::compare(const Arguments& arguments) {
  Comparison comparison;
  for (const Output& output : outputs_) {
    compare_output(output, arguments.bytes(output.position).data(), comparison);
    if (comparison.fault) break;
  }
  return comparison;
}

void Reference::compare_output(const Output& output, const std::byte* actual,
                               Comparison& comparison) {
  const Filter& filter = output.filter;
  const int64_t first_step = interpreter_.steps();
  int64_t suspects = 0;
  for (int64_t offset = filter.first_suspect(actual); offset < filter.size();
       offset = filter.next_suspect(actual, offset + 1, filter.size())) {
    // When suspects keep proving right, as in an ill-conditioned program, judging them all could
    // take hours. Each budget spent halves the share that is judged.
    const int64_t budgets_spent = (interpreter_.steps() - first_step) / kStepsForSuspects;
    const int64_t stride = int64_t{1} << std::min<int64_t>(budgets_spent, 62);
    if (suspects++ % stride != 0 && !filter.is_poison(actual, offset)) continue;
    judge(output, actual, offset, comparison);
    if (comparison.fault) return;
  }
  for (const int64_t offset : output.sample_offsets) {
    judge(output, actual, offset, comparison);
    if (comparison.fault) return;
  }
}

void Reference::judge(const Output& output, const std::byte* actual, int64_t offset,
                      Comparison& comparison) {
  const Type type = program_->tensor(output.tensor).type;
  const Estimate expected = interpreter_.element(output.tensor, offset);
  const Estimate value = read_element(type, actual, offset);
  const double error = distance(type, expected, value);
  const bool wrong = error > expected.error;
  const bool stray = has_stray_bits(type, actual, offset);
  // An integer's poison is an ordinary number, which a loose bound may rightly admit.
  if ((wrong || stray || type.is_float()) && output.filter.is_poison(actual, offset)) {
    comparison.fault = describe(output, offset, "was not written, or was read first");
  } else if (wrong) {
    comparison.fault = describe(output, offset, "is " + format_value(type, value));
  } else if (stray) {
    comparison.fault = describe(output, offset, "has stray bits past its width");
  }
  if (error > 0 && expected.is_bounded()) {
    const double share = expected.is_exact() ? Estimate::kUnbounded : error / expected.error;
    comparison.worst_error = std::max(comparison.worst_error, share);
  }
}

std::string Reference::describe(const Output& output, int64_t offset, const std::string& finding) {
  const Tensor& tensor = program_->tensor(output.tensor);
  const Estimate expected = interpreter_.element(output.tensor, offset);
  return fmt::format("{}{} {}; expected {} with tolerance {:.3g}",
                     program_->parameters[output.position].name,
                     format_subscripts(constant_shape(tensor), offset), finding,
                     format_value(tensor.type, expected), expected.error);
}

}  // namespace strop
