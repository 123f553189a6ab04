// Runs compiled kernels on values that a test writes out.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/frontend/notation.h"
#include "core/runtime/abi.h"

namespace strop {

using Values = std::vector<double>;
using Shape = std::vector<int64_t>;

/// A tensor of any type, in row-major order.
struct Data {
  Shape shape;
  Values values;

  double operator()(auto... subscripts) const {
    int64_t offset = 0;
    size_t dimension = 0;
    ((offset = (offset * shape.at(dimension++)) + subscripts), ...);
    return values.at(offset);
  }
};

using NamedData = std::map<std::string, Data>;

struct Outcome {
  int status = STROP_OK;
  NamedData outputs;
};

inline Data vector_of(const Values& values) { return {{std::ssize(values)}, values}; }

/// Seeded multiples of `step` from `low` to `high`. By default every float type holds them exactly.
Data random_data(const Shape& shape, double low = -4, double high = 4, double step = 0.125);

/// The tensor whose elements are `element(subscripts)`.
Data tabulate(const Shape& shape, const std::function<double(const Shape&)>& element);

enum class Build : uint8_t { ForTheseSizes, ForAnySizes };

/// One call under the default schedule, on poisoned outputs. The inputs' shapes set the sizes.
Outcome call(const Program& program, const NamedData& inputs, Build build);

/// Checks the op's one output, each element to within `tolerance * (1 + |value|)`. A build for any
/// sizes is slow to compile, so it is added only for the default type.
void expect_op(const std::string& op, const Defines& parameters, const NamedData& inputs,
               const Data& expected, double tolerance = 0);

void expect_close(const Data& actual, const Data& expected, double tolerance);

}  // namespace strop
