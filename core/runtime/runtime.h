// The services that kernels run on: a thread pool and scratch memory. It needs libc alone, and
// each exported library holds a private copy. Every function may be called from any thread.
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What to pass to a StropKernel. Workers start with the first parallel loop, and sleep once they
/// have had no work for 200 microseconds. A loop that finds the pool busy runs on its caller.
const struct StropRuntime* strop_runtime(void);

/// Sets how many threads share a parallel loop, the caller included. Zero or less restores the
/// default: `strop_available_cores`, or fewer under a CPU quota. A loop in progress keeps the
/// threads that it has.
void strop_set_threads(int count);
int strop_threads(void);

enum { STROP_MOST_THREADS = 1024 };

/// The runtime's `parallel_for`, on 1 to STROP_MOST_THREADS threads whatever the pool is set to.
int strop_parallel_for_on(int threads, StropTask task, void* closure, int64_t count);

typedef void (*StropShare)(void* job, int index);

/// Calls `share(job, i)` for each i in [0, count), on any threads, and returns when all have.
typedef void (*StropPoolRun)(void* pool, StropShare share, void* job, int count);

/// Gives later parallel loops to `run`, with a share for each thread, in the place of the runtime's
/// own workers. Null takes them back.
void strop_set_thread_pool(StropPoolRun run, void* pool);

/// How many cores the calling thread may use.
int strop_available_cores(void);

/// For steady timings: binds the calling thread to `cores[0]`, and worker i to `cores[i % count]`.
/// A count of zero gives all of them the cores that the caller had before. It leaves the number of
/// threads alone. A task must not call it. Returns 0, or an `errno` value with no thread bound.
int strop_pin_threads(const int* cores, int count);

/// Describes a StropStatus. It is never null.
const char* strop_error_string(int status);

#ifdef __cplusplus
}
#endif
