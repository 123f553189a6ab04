#include "core/interp/interpreter.h"

#include <vector>

#include "core/interp/check_data.h"
#include "core/interp/evaluator.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace strop {
namespace {

constexpr int64_t kStepsForDiagnosis = 300'000'000;

std::string describe_layout(Type type, const std::vector<int64_t>& shape) {
  std::vector<std::string> extents;
  extents.reserve(shape.size());
  for (const int64_t extent : shape) extents.push_back(std::to_string(extent));
  return fmt::format("{}({})", to_string(type), join(extents));
}

}  // namespace

Interpreter::Interpreter(const Program& program, const Sizes& sizes, const NamedArrays& inputs,
                         SumBound sum_bound, SumRounding sum_rounding)
    : evaluator_(
          std::make_unique<interp::Evaluator>(program, sizes, inputs, sum_bound, sum_rounding)) {}

Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

Estimate Interpreter::element(TensorId tensor, int64_t offset) {
  if (offset < 0 || offset >= evaluator_->storage(tensor).size) {
    throw InternalError("`{}` has no element {}", evaluator_->program().tensor(tensor).name,
                        offset);
  }
  return evaluator_->fetch(tensor, offset);
}

Array Interpreter::whole(TensorId tensor) {
  Array array(evaluator_->program().tensor(tensor).type, evaluator_->storage(tensor).shape);
  for (int64_t offset = 0; offset < array.size(); ++offset) {
    write_element(array, offset, evaluator_->fetch(tensor, offset));
  }
  return array;
}

void Interpreter::check_data() { interp::check_data(*evaluator_); }

bool Interpreter::may_fail() const { return evaluator_->may_fail(); }

int64_t Interpreter::steps() const { return evaluator_->steps(); }

NamedArrays interpret(const Program& program, const Sizes& sizes, const NamedArrays& inputs) {
  Interpreter interpreter(program, sizes, inputs);
  interpreter.check_data();
  NamedArrays outputs;
  for (const Parameter& parameter : program.parameters) {
    if (parameter.written) outputs.emplace(parameter.name, interpreter.whole(*parameter.written));
  }
  return outputs;
}

void diagnose_failure(const Program& program, const Sizes& sizes, const NamedArrays& inputs) {
  interp::Evaluator evaluator(program, sizes, inputs, SumBound::Rigorous);
  evaluator.limit_steps(kStepsForDiagnosis);
  try {
    interp::check_data(evaluator);
  } catch (const interp::OutOfSteps&) {
    return;  // The caller still knows that the kernel failed.
  }
}

void require_layout(const std::string& name, const Array& array, Type type,
                    const std::vector<int64_t>& shape) {
  if (array.type() == type && array.shape() == shape) return;
  throw InputError("`{}` must be {}, but it is {}", name, describe_layout(type, shape),
                   describe_layout(array.type(), array.shape()));
}

}  // namespace strop
