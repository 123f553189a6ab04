#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>

#include "core/ir/program.h"
#include "core/target/target.h"
#include "measure/arguments.h"

namespace strop {

enum class Rigor : uint8_t {
  Quick,     ///< For every candidate: small integers, continuous data, and the user's if given.
  Thorough,  ///< For finalists: also negative data, NaN and infinities, and unaligned buffers.
};

/// The outcome of checking one candidate.
struct Verdict {
  bool ok = true;
  std::string message;     ///< Empty if ok. Else the first bad element, stray write or status.
  double worst_error = 0;  ///< As a share of the tolerance, over a sample of the elements.
  int calls = 0;           ///< How often the candidate ran.
  double seconds = 0;      ///< The shortest of those calls: a first estimate of its speed.
};

/// A candidate that needs to know more of its arguments than their addresses.
using Candidate = std::function<int(const Arguments&)>;

/// Decides whether candidates compute one workload correctly. It keeps its test data and their
/// references, so build one for a workload and use it for every candidate. Not thread-safe.
class Checker {
 public:
  /// `program` may have symbolic sizes, and `given` may cover only some inputs. Throws InputError
  /// for bad sizes, and for a given input with an unknown name or the wrong type or shape. If the
  /// candidates' `target` has tensor cores, their rounding is allowed for.
  Checker(const Program& program, const Sizes& sizes, Inputs given = {}, uint64_t seed = 0,
          const Target& target = {});
  Checker(Checker&&) noexcept;
  Checker& operator=(Checker&&) noexcept;
  ~Checker();

  /// Computes now the references that `check` would compute on first use, which can take seconds
  /// and should not count against a candidate's deadline. Both throw InputError if the program has
  /// no result on the given inputs, or if valid ones cannot be made up.
  void prepare(Rigor rigor = Rigor::Quick);

  /// Runs the candidate once on each data set, up to its first fault. A candidate too slow to be
  /// worth more is not run again after a call that matched but took over `slow_seconds`.
  /// `pack`, if given, runs before each call, and its time does not count.
  Verdict check(const Candidate& candidate, Rigor rigor = Rigor::Quick,
                double slow_seconds = std::numeric_limits<double>::infinity());
  Verdict check(const KernelCall& candidate, Rigor rigor = Rigor::Quick,
                double slow_seconds = std::numeric_limits<double>::infinity(),
                const KernelCall& pack = {});

  /// Aligned buffers that hold the given inputs and benign data for the rest. They are the memory
  /// that `check` uses, so ask again after each check.
  Arguments& timing_arguments();

  /// If not, the kernel overwrites what steers its subscripts or loops, and the timing arguments
  /// must be restored before every call.
  bool is_repeatable() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// About the most bytes that a thorough check of a fully specialized program holds at once.
double memory_to_check(const Program& program);

/// Throws InputError if that is more than a worker may have.
void require_room_to_check(const Program& program);

}  // namespace strop
