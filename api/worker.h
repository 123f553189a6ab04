#pragma once

#include "measure/worker.h"

namespace strop::api {

/// Runs the `strop` program that was built or installed with this library, wherever the two have
/// been moved. Throws Error if it is not there.
WorkerCommand worker_command();

}  // namespace strop::api
