#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tools/bench/buffers.h"
#include "tools/bench/cases.h"

namespace strop::bench {

/// One way in which a library computes a case, with all that it can prepare already prepared.
struct Route {
  std::string name;
  std::function<void()> call;
};

/// A library under test. It is loaded at run time, so the benchmark builds without any.
class Contender {
 public:
  virtual ~Contender() = default;

  virtual std::string name() const = 0;

  /// Its version, and what it chose for this processor.
  virtual std::string description() const = 0;

  /// None if it does not offer the operation. The fastest one is what it is judged by.
  virtual std::vector<Route> routes(const Case& item, const Buffers& buffers) const = 0;
};

// Each throws Error if its library is not there. `prefix` is a conda environment.
std::unique_ptr<Contender> load_export(const std::string& directory, int threads);
std::unique_ptr<Contender> load_openblas();
std::unique_ptr<Contender> load_mkl(const std::string& prefix);
std::unique_ptr<Contender> load_onednn(const std::string& prefix);
std::unique_ptr<Contender> load_sleef(int threads);

}  // namespace strop::bench
