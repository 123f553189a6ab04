#pragma once

#include <string_view>

#include "measure/worker.h"

namespace strop::api {

/// Runs the `strop` program that was built or installed with this library, wherever the two have
/// been moved. If it is not there, an Error says that `purpose` needs it.
WorkerCommand worker_command(std::string_view purpose);

}  // namespace strop::api
