// How much memory a worker may take. Only what is resident counts: GPU drivers, BLAS libraries and
// sanitizers reserve vast ranges of addresses that they never touch.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "measure/allowance.h"
#include "measure/worker_task.h"

namespace strop {

/// The most that any worker may hold. The rest is for the tuner and the system.
int64_t memory_ceiling(const Allowance& allowance);

/// What candidates may add to a worker that has its references.
int64_t candidate_headroom(const WorkerTask& task);

/// One for each thread, or as many as there is memory for.
int affordable_compilers(const Allowance& allowance);

/// For each of that many.
int64_t compiler_cap(const Allowance& allowance, int compilers);

/// Without the files that the process maps. Zero if it is gone.
int64_t resident_bytes(pid_t process);

}  // namespace strop
