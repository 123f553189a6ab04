#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "core/frontend/notation.h"
#include "core/interp/interpreter.h"

namespace strop {

using Values = std::vector<double>;
using Shape = std::vector<int64_t>;

inline Program parse(const std::string& text, const Defines& defines = {}) {
  return parse_notation({"k.tc", text}, defines).at(0);
}

/// A def with a vector `X` of length N, a vector `W` of length K and the output `Y`.
inline std::string over_vectors(const std::string& body) {
  return "def f(float(N) X, float(K) W) -> (Y) {\n" + body + "\n}";
}

/// The whole message with which the text is refused.
inline std::string error_of(const std::string& text, const Defines& defines = {}) {
  try {
    parse_notation({"k.tc", text}, defines);
  } catch (const SourceError& error) {
    return error.what();
  }
  return "accepted";
}

inline const Tensor& last_output(const Program& program) {
  return program.tensor(program.parameters.back().tensor());
}

inline Shape shape_of(const std::string& text, const Sizes& sizes) {
  return constant_shape(last_output(specialize(parse(text), sizes)));
}

/// The last output's elements, by the reference. Inputs that are not given hold 1, 2, 3...
inline Values run(const std::string& text, const Sizes& sizes,
                  const std::map<std::string, Values>& given = {}) {
  const Program program = parse(text);
  const Program fixed = specialize(program, sizes);
  NamedArrays inputs;
  for (const Parameter& parameter : fixed.parameters) {
    if (!parameter.read) continue;
    const Tensor& tensor = fixed.tensor(*parameter.read);
    Array array(tensor.type, constant_shape(tensor));
    const auto values = given.find(parameter.name);
    for (int64_t i = 0; i < array.size(); ++i) {
      array.set_real(i, values == given.end() ? static_cast<double>(i + 1) : values->second.at(i));
    }
    inputs.emplace(parameter.name, std::move(array));
  }
  const Array output = interpret(program, sizes, inputs).at(program.parameters.back().name);
  Values values;
  for (int64_t i = 0; i < output.size(); ++i) values.push_back(output.real(i));
  return values;
}

}  // namespace strop
