#include "tests/ops/calls.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/compile/kernel.h"
#include "core/frontend/ops.h"
#include "core/ir/array.h"
#include "core/runtime/runtime.h"
#include "search/space/sketch.h"

namespace strop {
namespace {

int64_t count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Sizes sizes_of(const Program& program, const NamedData& inputs) {
  Sizes sizes;
  for (const Parameter& parameter : program.parameters) {
    if (!parameter.read) continue;
    const std::vector<Index>& shape = program.tensor(*parameter.read).shape;
    for (size_t d = 0; d < shape.size(); ++d) {
      if (const auto size = shape[d].as_var()) {
        sizes[program.name_of(*size)] = inputs.at(parameter.name).shape.at(d);
      }
    }
  }
  return sizes;
}

Array argument_for(const Parameter& parameter, const Program& fixed, const NamedData& inputs) {
  const Tensor& tensor = fixed.tensor(parameter.tensor());
  Array array(tensor.type, constant_shape(tensor));
  if (!parameter.read) {
    std::fill_n(array.data(), array.size_bytes(), std::byte{0x7B});
    return array;
  }
  const Data& data = inputs.at(parameter.name);
  EXPECT_EQ(data.shape, array.shape()) << parameter.name;
  for (int64_t i = 0; i < array.size(); ++i) array.set_real(i, data.values.at(i));
  return array;
}

}  // namespace

Data random_data(const Shape& shape, double low, double high, double step) {
  const int64_t count = count_of(shape);
  std::mt19937 engine(count);
  const auto choices = static_cast<uint32_t>((high - low) / step) + 1;
  Data data{shape, Values(count)};
  for (double& value : data.values) value = low + (step * static_cast<double>(engine() % choices));
  return data;
}

Data tabulate(const Shape& shape, const std::function<double(const Shape&)>& element) {
  Data data{shape};
  Shape subscripts(shape.size());
  for (int64_t offset = 0; offset < count_of(shape); ++offset) {
    int64_t rest = offset;
    for (size_t d = shape.size(); d-- > 0; rest /= shape[d]) subscripts[d] = rest % shape[d];
    data.values.push_back(element(subscripts));
  }
  return data;
}

Outcome call(const Program& program, const NamedData& inputs, Build build) {
  const Sizes sizes = sizes_of(program, inputs);
  const Program fixed = specialize(program, sizes);
  const Program& compiled = build == Build::ForAnySizes ? program : fixed;
  const Target target = parse_target("cpu", 2);
  const Kernel kernel(compile_object(compiled, default_schedule(compiled, target), target));

  std::vector<Array> arrays;
  for (const Parameter& each : fixed.parameters)
    arrays.push_back(argument_for(each, fixed, inputs));
  std::vector<void*> pointers;
  for (Array& array : arrays) pointers.push_back(array.data());
  strop_set_threads(target.threads);
  Outcome outcome{.status = kernel(pointers, size_values(program, sizes))};

  for (size_t position = 0; position < arrays.size(); ++position) {
    if (!fixed.parameters[position].written) continue;
    const Array& array = arrays[position];
    Data& data = outcome.outputs[fixed.parameters[position].name] = {array.shape()};
    for (int64_t i = 0; i < array.size(); ++i) data.values.push_back(array.real(i));
  }
  return outcome;
}

void expect_op(const std::string& op, const Defines& parameters, const NamedData& inputs,
               const Data& expected, double tolerance) {
  SCOPED_TRACE(op + " " + testing::PrintToString(parameters));
  for (const Build build : {Build::ForTheseSizes, Build::ForAnySizes}) {
    if (build == Build::ForAnySizes && parameters.contains("type")) continue;
    SCOPED_TRACE(build == Build::ForAnySizes ? "for any sizes" : "for these sizes");
    const Outcome outcome = call(op_program(op, parameters), inputs, build);
    ASSERT_EQ(outcome.status, STROP_OK);
    ASSERT_EQ(outcome.outputs.size(), 1);
    expect_close(outcome.outputs.begin()->second, expected, tolerance);
  }
}

void expect_close(const Data& actual, const Data& expected, double tolerance) {
  ASSERT_EQ(actual.shape, expected.shape);
  ASSERT_EQ(actual.values.size(), expected.values.size());
  for (size_t i = 0; i < expected.values.size(); ++i) {
    const double wanted = expected.values[i];
    const double slack = std::isfinite(wanted) ? tolerance * (1 + std::abs(wanted)) : 0;
    ASSERT_THAT(actual.values[i], testing::NanSensitiveDoubleNear(wanted, slack)) << "at " << i;
  }
}

}  // namespace strop
