#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ir/program.h"

namespace strop::bench {

enum class Operation : uint8_t { Matmul, MatmulTransposed, Layernorm, Softmax, Exp, Tanh };

/// One row of the benchmark, in float32. The result is `rows` by `columns`.
struct Case {
  std::string group;
  Operation operation = Operation::Matmul;
  int64_t rows = 0;
  int64_t columns = 1;
  int64_t depth = 0;  ///< The length of a matmul's sums.
  bool in_short_suite = false;

  bool is_matmul() const {
    return operation == Operation::Matmul || operation == Operation::MatmulTransposed;
  }

  bool is_elementwise() const {
    return operation == Operation::Exp || operation == Operation::Tanh;
  }

  /// The name of the `def`. It is a library op if it is elementwise, and otherwise an example.
  std::string kernel() const;
  Sizes sizes() const;

  /// `matmul 128x3072x768`, in the order M, N, K.
  std::string name() const;
};

/// The cases whose `group/name` holds a match of the regular expression, in the table's order.
std::vector<Case> select_cases(const std::string& filter, bool short_suite);

}  // namespace strop::bench
