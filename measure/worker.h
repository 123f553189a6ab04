#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/ir/function.h"
#include "core/target/target.h"
#include "measure/bench.h"
#include "measure/candidate_code.h"

namespace strop {

/// A program and its arguments. It must call run_worker, as `strop worker` does.
using WorkerCommand = std::vector<std::string>;

/// How workers turn loops into something that they can call.
struct WorkerBackend {
  std::function<CandidateCode(const Function&, const Target&)> compile;
  KernelLoader load;  ///< For a CPU.
};

/// `compile_candidate` and `Kernel`.
WorkerBackend real_backend();

/// The main function of a worker process: serves the tuner that started it, until that hangs up.
/// Its first request makes it either a compiler or a bench that runs kernels.
/// Returns the exit status. Throws InputError in a process that no tuner started.
int run_worker(const WorkerBackend& backend = real_backend());

}  // namespace strop
