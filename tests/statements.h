// Small programs that the notation cannot write.
#pragma once

#include "core/ir/verify.h"

namespace strop {

/// Statements over the rows `i` and columns `j` of an int32 tensor `B`, which they update in place.
class GridUpdate {
 public:
  GridUpdate() {
    program.name = "update";
    program.sizes = {program.add_var("N")};
    const std::vector<Index> shape(2, program.sizes[0]);
    old = program.add_tensor({"B.0", Type::int32(), shape});
    grid = program.add_tensor({"B", Type::int32(), shape});
    program.parameters = {{.name = "B", .read = old, .written = grid}};
    i = program.add_var("i");
    j = program.add_var("j");
  }

  Expr at(const Index& row, const Index& column) const {
    return load(Type::int32(), grid, {row, column});
  }

  Program with(const Stmt& body) const {
    Program whole = program;
    whole.stages.push_back({.results = {grid},
                            .axes = {{i, whole.sizes[0]}, {j, whole.sizes[0]}},
                            .effect = Effect{{old}, body}});
    verify(whole);
    return whole;
  }

  /// `B(i, j) += B(row, column)`.
  Program adding(const Index& row, const Index& column) const {
    return with(make_stmt(Assign{at(i, j), binary(Op::Add, at(i, j), at(row, column))}));
  }

  Program program;
  TensorId old{};
  TensorId grid{};
  Var i{};
  Var j{};
};

}  // namespace strop
