// Programs of constant shapes, made straight from the IR's constructors.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "core/ir/array.h"
#include "core/ir/verify.h"

namespace strop::build {

inline constexpr Type kFloat = Type::float32();
inline constexpr Type kInt = Type::int32();

inline Expr operator+(const Expr& a, const Expr& b) { return binary(Op::Add, a, b); }
inline Expr operator-(const Expr& a, const Expr& b) { return binary(Op::Sub, a, b); }
inline Expr operator*(const Expr& a, const Expr& b) { return binary(Op::Mul, a, b); }
inline Expr operator/(const Expr& a, const Expr& b) { return binary(Op::Div, a, b); }
inline Expr less(const Expr& a, const Expr& b) { return binary(Op::Less, a, b); }
inline Expr real(double value) { return real_constant(kFloat, value); }
inline Expr whole(int64_t value) { return integer_constant(kInt, value); }
inline Stmt assign(const Expr& place, const Expr& value) { return make_stmt(Assign{place, value}); }

struct Handle {
  TensorId id{};
  Type type;

  template <typename... Subscripts>
  Expr operator()(const Subscripts&... subscripts) const {
    return load(type, id, {Index(subscripts)...});
  }

  /// At a subscript that is checked.
  Expr operator[](const Expr& subscript) const {
    return gather(type, id, {cast(Type::int64(), subscript)});
  }
};

class Builder {
 public:
  Builder() { program_.name = "f"; }

  Var var(const std::string& name) { return program_.add_var(name); }
  Axis axis(const std::string& name, int64_t extent) { return {var(name), extent}; }

  Handle local(const std::string& name, Type type, const std::vector<int64_t>& shape = {}) {
    return {program_.add_tensor({name, type, {shape.begin(), shape.end()}}), type};
  }

  Handle constant(const std::string& name, const Array& values) {
    const Handle tensor = local(name, values.type(), values.shape());
    program_.tensors.back().constant = std::make_shared<const Array>(values);
    return tensor;
  }

  Handle input(const std::string& name, Type type, const std::vector<int64_t>& shape = {}) {
    const Handle tensor = local(name, type, shape);
    program_.parameters.push_back({.name = name, .read = tensor.id});
    return tensor;
  }

  Handle output(const std::string& name, Type type, const std::vector<int64_t>& shape = {}) {
    const Handle tensor = local(name, type, shape);
    program_.parameters.push_back({.name = name, .written = tensor.id});
    return tensor;
  }

  /// An output that starts with what the caller has in it.
  Handle in_place(const std::string& name, Type type, const std::vector<int64_t>& shape = {}) {
    const TensorId earlier = local(name + ".0", type, shape).id;
    const Handle tensor = output(name, type, shape);
    program_.parameters.back().read = earlier;
    return tensor;
  }

  Program finish(Stage stage) {
    program_.stages.push_back(std::move(stage));
    verify(program_);
    return program_;
  }

  /// With statements that write all the outputs.
  Program finish(std::vector<Axis> axes, Stmt body) {
    Stage stage{.axes = std::move(axes), .effect = Effect{.body = std::move(body)}};
    for (const Parameter& parameter : program_.parameters) {
      if (!parameter.written) continue;
      stage.results.push_back(*parameter.written);
      stage.effect->earlier.push_back(parameter.read);
    }
    return finish(std::move(stage));
  }

 private:
  Program program_;
};

/// Folds each row of a float32 `X` into the outputs `A0`, `A1`... A second input is the column.
inline Program row_reduction(const Reducer& reducer, int64_t rows, int64_t columns,
                             bool takes_column = false) {
  Builder builder;
  const Handle x = builder.input("X", kFloat, {rows, columns});
  const Axis r = builder.axis("r", rows), c = builder.axis("c", columns);
  Stage stage{.axes = {r}, .values = {x(r.var, c.var)}, .reduction = Reduction{{c}, reducer}};
  if (takes_column) stage.values.push_back(index_value(kInt, c.var));
  for (const Expr& identity : reducer.identities) {
    const std::string name = "A" + std::to_string(stage.results.size());
    stage.results.push_back(builder.output(name, identity->type, {rows}).id);
  }
  return builder.finish(stage);
}

inline Expr slot(int64_t position) { return argument(kFloat, position); }
inline Expr minus_infinity() { return real(-std::numeric_limits<double>::infinity()); }

/// The count, the mean and the sum of squared deviations.
inline Reducer welford() {
  const Expr count = slot(0) + real(1), gap = slot(3) - slot(1), mean = slot(1) + gap / count;
  const Expr total = slot(0) + slot(3), between = slot(4) - slot(1);
  const Expr share = slot(3) / binary(Op::Max, total, real(1));
  return {
      {real(0), real(0), real(0)},
      {count, mean, slot(2) + gap * (slot(3) - mean)},
      {total, slot(1) + between * share, slot(2) + slot(5) + between * between * slot(0) * share}};
}

/// The maximum, and the sum of the exponentials relative to it.
inline Reducer online_softmax() {
  const Expr peak = binary(Op::Max, slot(0), slot(2));
  const auto scaled = [&](const Expr& x) { return call(*find_builtin("exp"), {x - peak}); };
  return {{real(std::numeric_limits<float>::lowest()), real(0)},
          {peak, slot(1) * scaled(slot(0)) + scaled(slot(2))},
          {peak, slot(1) * scaled(slot(0)) + slot(3) * scaled(slot(2))}};
}

/// The maximum and its first position.
inline Reducer argmax() {
  const Expr best = argument(kInt, 1), other = argument(kInt, 3);
  const Expr tie = binary(Op::And, binary(Op::Equal, slot(0), slot(2)), less(other, best));
  const Expr wins = binary(Op::Or, less(slot(0), slot(2)), tie);
  const std::vector<Expr> rule{select(wins, slot(2), slot(0)), select(wins, other, best)};
  return {{minus_infinity(), whole(std::numeric_limits<int32_t>::max())}, rule, rule};
}

}  // namespace strop::build
