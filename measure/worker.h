#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"
#include "measure/arguments.h"
#include "measure/candidate_code.h"

namespace strop {

/// A program and its arguments. It must call run_worker, as `strop worker` does.
using WorkerCommand = std::vector<std::string>;

/// How a worker turns a schedule into something that it can call.
struct WorkerBackend {
  std::function<CandidateCode(const Program&, const Steps&, const Target&)> compile;
  std::function<KernelCall(const std::string& object)> load;  ///< For a CPU.
};

/// `compile_candidate` and `Kernel`.
WorkerBackend real_backend();

/// The main function of a worker process: serves the tuner that started it, until that hangs up.
/// Returns the exit status. Throws InputError in a process that no tuner started.
int run_worker(const WorkerBackend& backend = real_backend());

}  // namespace strop
