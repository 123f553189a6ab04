#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tools/bench/problem.h"

namespace strop::bench {

/// Computes something, with all that can be prepared already prepared. Where a library has no way
/// to compute it, the call is empty.
using Call = std::function<void()>;

/// One way in which a contender solves a problem.
struct Route {
  std::string name;
  Call call;
};

/// A library under test.
struct Contender {
  std::string name;
  std::string description;    ///< Its version, and what it chose for this processor.
  std::vector<Route> routes;  ///< It is judged by the fastest.
};

// Each throws Error if its code cannot be loaded.

/// The problem's kernel in a shared library that `strop export --name bench` wrote.
Contender exported_library(const std::string& name, const std::string& path,
                           const Problem& problem);

/// A file of steps, or `default`, compiled and run as the tuner does with a candidate.
Contender compiled_schedule(const std::string& name, const std::string& schedule,
                            const Problem& problem);

/// Another compiler's code, as `int run(void* const* tensors)` in a shared library.
Contender foreign_library(const std::string& name, const std::string& path, const Problem& problem);

}  // namespace strop::bench
