// The thread pool.
//
// A loop is cut into one contiguous share for each thread, the same way on every call, so a thread
// finds its data still in its cache. The caller posts each share to its worker's mailbox, a single
// cache line, and runs the first itself. It then takes back every share that has not been started,
// so it never waits for a worker that is asleep or has lost its core.

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include "bell.h"
#include "cgroup.h"
#include "internal.h"
#include "runtime.h"

enum { kMaxThreads = STROP_MOST_THREADS };

enum MailboxState { kEmpty, kPosted, kRunning, kClosed };

/// All that passes between the caller and one worker.
struct Mailbox {
  alignas(kLinePair) _Atomic uint32_t state;
  struct StropBell worker_bell;
  struct StropBell caller_bell;
  int status;
  StropTask task;
  void* closure;
  int64_t begin;
  int64_t end;
};
_Static_assert(offsetof(struct Mailbox, end) + sizeof(int64_t) <= 64, "one line moves per message");

/// Which cores the threads are bound to.
struct Pinning {
  int count;  ///< Zero if they are not bound.
  int cores[kMaxThreads];
  cpu_set_t original;
};

static struct {
  /// Zero until it is set or first needed. Every call reads it, so it has a line to itself.
  alignas(kLinePair) atomic_int threads;

  /// Guards the rest, and is held for the whole of a parallel loop.
  alignas(kLinePair) pthread_mutex_t lock;
  int workers;
  struct Mailbox* mailboxes[kMaxThreads];
  pthread_t handles[kMaxThreads];
  struct Pinning pinning;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint32_t state_of(const struct Mailbox* mailbox) {
  return atomic_load_explicit(&mailbox->state, memory_order_acquire);
}

/// Settles whether the worker or the caller runs a posted share.
static bool claim(struct Mailbox* mailbox, uint32_t next_state) {
  uint32_t posted = kPosted;
  return atomic_compare_exchange_strong(&mailbox->state, &posted, next_state);
}

static int run_share(const struct Mailbox* mailbox) {
  return mailbox->task(mailbox->closure, mailbox->begin, mailbox->end);
}

static void announce(struct Mailbox* mailbox, uint32_t state, struct StropBell* bell) {
  atomic_store_explicit(&mailbox->state, state, memory_order_release);
  atomic_thread_fence(memory_order_seq_cst);
  strop_bell_ring(bell);
}

static void* serve(void* argument) {
  struct Mailbox* mailbox = argument;
  for (;;) {
    strop_bell_wait(&mailbox->worker_bell, &mailbox->state, kEmpty);
    if (claim(mailbox, kRunning)) {
      mailbox->status = run_share(mailbox);
      announce(mailbox, kEmpty, &mailbox->caller_bell);
    } else if (state_of(mailbox) == kClosed) {
      return NULL;
    }
  }
}

/// Binds a thread to its core, or unbinds it. The caller has position 0.
static int place_thread(pthread_t thread, int position) {
  cpu_set_t cores = pool.pinning.original;
  if (pool.pinning.count > 0) {
    CPU_ZERO(&cores);
    CPU_SET(pool.pinning.cores[position % pool.pinning.count], &cores);
  }
  return pthread_setaffinity_np(thread, sizeof cores, &cores);
}

/// The host's signals are for the host's threads, so a worker takes only the faults that it causes.
static bool spawn_without_signals(pthread_t* handle, struct Mailbox* mailbox) {
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGILL);
  sigdelset(&blocked, SIGFPE);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  const int error = pthread_create(handle, NULL, serve, mailbox);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return error == 0;
}

static bool add_worker(void) {
  struct Mailbox* mailbox = aligned_alloc(alignof(struct Mailbox), sizeof *mailbox);
  if (!mailbox) return false;
  *mailbox = (struct Mailbox){.state = kEmpty};
  pthread_t* handle = &pool.handles[pool.workers];
  if (!spawn_without_signals(handle, mailbox)) {
    free(mailbox);
    return false;
  }
  pool.mailboxes[pool.workers] = mailbox;
  ++pool.workers;
  if (pool.pinning.count > 0) place_thread(*handle, pool.workers);
  return true;
}

/// Returns how many workers there are to use, which is fewer if the system grants no more.
static int ensure_workers(int wanted) {
  while (pool.workers < wanted) {
    if (!add_worker()) return pool.workers;
  }
  return wanted;
}

/// Gives each worker its share of [0, count), and returns where the caller's own share ends.
static int64_t post_shares(StropTask task, void* closure, int64_t count, int workers) {
  for (int i = 0; i < workers; ++i) {
    struct Mailbox* mailbox = pool.mailboxes[i];
    mailbox->task = task;
    mailbox->closure = closure;
    mailbox->begin = strop_share_start(count, workers + 1, i + 1);
    mailbox->end = strop_share_start(count, workers + 1, i + 2);
    atomic_store_explicit(&mailbox->state, kPosted, memory_order_release);
  }
  // One fence for all lets the mailboxes' cache misses overlap.
  atomic_thread_fence(memory_order_seq_cst);
  for (int i = 0; i < workers; ++i) strop_bell_ring(&pool.mailboxes[i]->worker_bell);
  return strop_share_start(count, workers + 1, 1);
}

static void take_back_unstarted_shares(int workers) {
  for (int i = 0; i < workers; ++i) {
    struct Mailbox* mailbox = pool.mailboxes[i];
    if (state_of(mailbox) == kPosted && claim(mailbox, kEmpty)) {
      mailbox->status = run_share(mailbox);
    }
  }
}

/// Waits for the shares in progress. Returns the first failure, starting with `status`.
static int join_shares(int workers, int status) {
  for (int i = 0; i < workers; ++i) {
    struct Mailbox* mailbox = pool.mailboxes[i];
    while (state_of(mailbox) == kRunning) {
      strop_bell_wait(&mailbox->caller_bell, &mailbox->state, kRunning);
    }
    if (status == STROP_OK) status = mailbox->status;
  }
  return status;
}

int strop_parallel_for(StropTask task, void* closure, int64_t count) {
  return strop_parallel_for_on(strop_threads(), task, closure, count);
}

int strop_parallel_for_on(int threads, StropTask task, void* closure, int64_t count) {
  if (count <= 0) return STROP_OK;
  const int shares = count < threads ? (int)count : threads;
  if (shares == 1) return task(closure, 0, count);
  const struct HostPool host = strop_host_pool();
  if (host.run) return strop_run_on_host(host, shares, task, closure, count);
  if (pthread_mutex_trylock(&pool.lock) != 0) return task(closure, 0, count);

  const int workers = ensure_workers(shares - 1);
  int status = task(closure, 0, post_shares(task, closure, count, workers));
  take_back_unstarted_shares(workers);
  status = join_shares(workers, status);
  pthread_mutex_unlock(&pool.lock);
  return status;
}

int strop_available_cores(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  // The machine has more cores than a cpu_set_t holds.
  const long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online < 1 ? 1 : (int)online;
}

static int usable_thread_count(int requested) {
  const int count =
      requested > 0 ? requested : strop_cores_within_quota("", strop_available_cores());
  return count < kMaxThreads ? count : kMaxThreads;
}

void strop_set_threads(int count) { atomic_store(&pool.threads, usable_thread_count(count)); }

int strop_threads(void) {
  int count = atomic_load_explicit(&pool.threads, memory_order_relaxed);
  if (count > 0) return count;
  atomic_compare_exchange_strong(&pool.threads, &count, usable_thread_count(0));
  return atomic_load(&pool.threads);
}

static int repin(const int* cores, int count) {
  struct Pinning* pinning = &pool.pinning;
  if (pinning->count == 0 &&
      sched_getaffinity(0, sizeof pinning->original, &pinning->original) != 0) {
    return errno;
  }
  pinning->count = count < kMaxThreads ? count : kMaxThreads;
  for (int i = 0; i < pinning->count; ++i) pinning->cores[i] = cores[i];
  int error = place_thread(pthread_self(), 0);
  for (int i = 0; i < pool.workers && error == 0; ++i) error = place_thread(pool.handles[i], i + 1);
  return error;
}

int strop_pin_threads(const int* cores, int count) {
  if (count < 0) return EINVAL;
  strop_threads();  // The default must come from the mask before it is narrowed.
  pthread_mutex_lock(&pool.lock);
  const int error = repin(cores, count);
  if (error != 0) repin(NULL, 0);
  pthread_mutex_unlock(&pool.lock);
  return error;
}

/// A forked child has none of the parent's other threads. It starts its own when it needs them.
static void forget_workers(void) {
  while (pool.workers > 0) free(pool.mailboxes[--pool.workers]);
  pthread_mutex_init(&pool.lock, NULL);
}

__attribute__((constructor)) static void watch_for_forks(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

/// No worker may outlive its code when a library is unloaded.
__attribute__((destructor)) static void stop_workers(void) {
  // A loop in progress means that the process is exiting around it.
  if (pthread_mutex_trylock(&pool.lock) != 0) return;
  atomic_store(&pool.threads, 1);
  while (pool.workers > 0) {
    struct Mailbox* mailbox = pool.mailboxes[--pool.workers];
    announce(mailbox, kClosed, &mailbox->worker_bell);
    pthread_join(pool.handles[pool.workers], NULL);
    free(mailbox);
  }
  pthread_mutex_unlock(&pool.lock);
}
