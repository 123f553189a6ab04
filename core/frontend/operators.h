#pragma once

#include <array>
#include <string_view>

#include "core/ir/expr.h"

namespace strop {

/// An operator as every front end spells it.
struct InfixOperator {
  std::string_view symbol;
  Op op;
  bool swapped = false;
};

inline constexpr auto kInfixOperators = std::to_array<InfixOperator>({{"+", Op::Add},
                                                                      {"-", Op::Sub},
                                                                      {"*", Op::Mul},
                                                                      {"/", Op::Div},
                                                                      {"%", Op::Mod},
                                                                      {"==", Op::Equal},
                                                                      {"!=", Op::NotEqual},
                                                                      {"<", Op::Less},
                                                                      {"<=", Op::LessEqual},
                                                                      {">", Op::Less, true},
                                                                      {">=", Op::LessEqual, true},
                                                                      {"&&", Op::And},
                                                                      {"||", Op::Or}});

}  // namespace strop
