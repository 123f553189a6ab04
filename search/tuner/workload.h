// From a request to the workload that it names.
#pragma once

#include "db/database.h"
#include "measure/worker_task.h"
#include "search/tuner/tuner.h"

namespace strop {

/// The request's program with all its sizes. Throws InputError if it cannot be tuned here.
Program tunable_program(const TuneRequest& request);

/// Adds its program and its device too. Records that are already there are used.
RecordId add_workload(Database& database, const TuneRequest& request);

WorkerTask worker_task(const TuneRequest& request);

}  // namespace strop
