#pragma once

#include <string>
#include <vector>

namespace strop {

/// A program and its arguments. It must call run_worker, as `strop worker` does.
using WorkerCommand = std::vector<std::string>;

/// The main function of a worker process: serves the tuner that started it, until that hangs up.
/// Returns the exit status. Throws InputError in a process that no tuner started.
int run_worker();

}  // namespace strop
