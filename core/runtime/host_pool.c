// Parallel loops on the threads of the program that the runtime is a guest in.

#include <pthread.h>
#include <stdatomic.h>

#include "internal.h"
#include "runtime.h"

/// Loops read the function and its pool as a pair, and take no lock for it: `version` is odd while
/// the two change.
static struct {
  atomic_uint version;
  _Atomic(StropPoolRun) run;
  _Atomic(void*) pool;
  pthread_mutex_t changing;
} host = {.changing = PTHREAD_MUTEX_INITIALIZER};

static void begin_change(void) { pthread_mutex_lock(&host.changing); }
static void end_change(void) { pthread_mutex_unlock(&host.changing); }

void strop_set_thread_pool(StropPoolRun run, void* pool) {
  begin_change();
  ++host.version;
  host.run = run;
  host.pool = pool;
  ++host.version;
  end_change();
}

struct HostPool strop_host_pool(void) {
  for (;;) {
    const unsigned version = host.version;
    const struct HostPool current = {host.run, host.pool};
    if (version % 2 == 0 && version == host.version) return current;
  }
}

/// A forked child must not inherit half a change.
__attribute__((constructor)) static void hold_changes_over_forks(void) {
  pthread_atfork(begin_change, end_change, end_change);
}

struct Job {
  StropTask task;
  void* closure;
  int64_t count;
  int shares;
  atomic_int status;
};

static void run_host_share(void* argument, int index) {
  struct Job* job = argument;
  const int status = job->task(job->closure, strop_share_start(job->count, job->shares, index),
                               strop_share_start(job->count, job->shares, index + 1));
  if (status != STROP_OK) job->status = status;
}

int strop_run_on_host(struct HostPool pool, int shares, StropTask task, void* closure,
                      int64_t count) {
  struct Job job = {.task = task, .closure = closure, .count = count, .shares = shares};
  pool.run(pool.pool, run_host_share, &job, shares);
  return job.status;
}
