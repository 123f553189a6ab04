// A function's statements with how often each runs, found without running them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/function.h"

namespace strop {

/// One place in the code that touches a buffer.
struct Touch {
  enum class Kind : uint8_t { Read, Write, Hint };

  TensorId buffer{};
  Kind kind = Kind::Read;
  int64_t elements = 1;
  /// The elements that it moves, on average, in an iteration of each loop round it, outermost
  /// first.
  std::vector<double> strides;
};

/// Counts are for one call. In a parallel loop they are the busiest thread's, and in a launch
/// those of all the threads together.
struct RunTree {
  Stmt stmt;
  std::vector<RunTree> children;
  std::vector<Touch> touches;  ///< The statement's own.
  double runs = 0;

  // Of a loop. The body of a vector loop runs once for each vector.
  double iterations = 0;
  double partial_vectors = 0;
  int64_t longest = 0;   ///< The most iterations that it ever has, whichever threads run them.
  bool decides = false;  ///< A bound or a branch inside depends on its variable.

  const For* loop() const { return as<For>(stmt); }

  // On average, each time that the loop runs.
  double trips() const { return iterations / runs; }
  double steps() const { return children.front().runs / runs; }
};

/// For a function with constant sizes. Of a long loop it looks at both ends and at the middle, so
/// ragged tiles and first visits are counted exactly. A branch on data goes each way half the time.
RunTree count_runs(const Function& function, int threads);

}  // namespace strop
