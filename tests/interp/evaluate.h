#pragma once

#include <string>
#include <vector>

#include "core/frontend/notation.h"
#include "core/interp/interpreter.h"

namespace strop {

inline Array reals(Type type, std::vector<int64_t> shape, const std::vector<double>& values) {
  Array array(type, std::move(shape));
  for (int64_t i = 0; i < array.size(); ++i) array.set_real(i, values.at(i));
  return array;
}

inline Array floats(const std::vector<double>& values) {
  return reals(Type::float32(), {std::ssize(values)}, values);
}

inline Array integers(std::string_view type, const std::vector<int64_t>& values) {
  Array array(parse_type(type).value(), {std::ssize(values)});
  for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, values[i]);
  return array;
}

inline Program parse(const std::string& text) { return parse_notation({"test.tc", text}).at(0); }

inline TensorId last_output(const Program& program) { return program.parameters.back().tensor(); }

/// Every element of the last output.
inline std::vector<Estimate> estimates(const std::string& text, const Sizes& sizes,
                                       const NamedArrays& inputs,
                                       SumBound bound = SumBound::Rigorous) {
  const Program program = parse(text);
  Interpreter interpreter(program, sizes, inputs, bound);
  std::vector<Estimate> all(interpreter.whole(last_output(program)).size());
  for (int64_t i = 0; i < std::ssize(all); ++i) {
    all[i] = interpreter.element(last_output(program), i);
  }
  return all;
}

/// The elements of `Y` after `statements`, which read the vector `X`.
inline std::vector<Estimate> on_vector(const std::string& statements, const Array& x,
                                       SumBound bound = SumBound::Rigorous) {
  return estimates("def f(" + to_string(x.type()) + "(N) X) -> (Y) {" + statements + "}",
                   {{"N", x.size()}}, {{"X", x}}, bound);
}

template <typename Value>
std::vector<Value> field(const std::vector<Estimate>& all, Value Estimate::* member) {
  std::vector<Value> values;
  for (const Estimate& each : all) values.push_back(each.*member);
  return values;
}

inline auto real_values(const std::vector<Estimate>& all) { return field(all, &Estimate::real); }
inline auto errors(const std::vector<Estimate>& all) { return field(all, &Estimate::error); }
inline auto integer_values(const std::vector<Estimate>& all) {
  return field(all, &Estimate::integer);
}

}  // namespace strop
