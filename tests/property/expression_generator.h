#pragma once

#include <optional>
#include <vector>

#include "core/frontend/typing.h"
#include "core/ir/program.h"
#include "search/space/dice.h"

namespace strop {

/// What a random expression may use.
struct Visible {
  struct Counter {
    Var var{};
    std::optional<Index> extent;  ///< If it is known to lie in [0, extent).
  };
  std::vector<Counter> counters;
  std::vector<TensorId> tensors;
};

/// Random expressions over a program in the making. They never leave a tensor, whatever the sizes
/// and the data are.
class ExpressionGenerator {
 public:
  /// An element, which exists where `guard` holds.
  struct Access {
    Expr element;
    Expr guard;
  };

  ExpressionGenerator(Program& program, Dice& dice);

  /// Mostly one type for the whole program, and sometimes any.
  Type usual_type();
  TensorId add_input(Type type, std::vector<Index> shape);

  /// `plainly` is the chance, in percent, of a bare counter for each subscript.
  Access access(TensorId tensor, const Visible& visible, size_t plainly);
  Expr value(Type type, const Visible& visible);
  Expr condition(const Visible& visible);

  /// An int64 in [0, count) that depends on data, or 0 if there is none.
  Expr position(const Index& count, const Visible& visible);

 private:
  Type any_type();
  Expr read(TensorId tensor, const Visible& visible);
  Expr new_read(Type type, const Visible& visible);
  typing::Value leaf(const Visible& visible);
  typing::Value extend(const typing::Value& value, const Visible& visible);

  Program& program_;
  Dice& dice_;
  Type main_type_;
};

}  // namespace strop
