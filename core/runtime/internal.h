// What the runtime's own files share.
#pragma once

#include <stdint.h>

#include "runtime.h"

/// Data that different threads write stays this far apart: processors fetch lines in pairs.
enum { kLinePair = 128 };

// The members of StropRuntime.
int strop_parallel_for(StropTask task, void* closure, int64_t count);
void* strop_acquire(int64_t bytes);
void strop_release(void* memory);

/// Where a share starts, when [0, count) is cut into shares that differ by one at the most.
static inline int64_t strop_share_start(int64_t count, int shares, int index) {
  const int64_t longer_shares = count % shares;
  return (index * (count / shares)) + (index < longer_shares ? index : longer_shares);
}

struct HostPool {
  StropPoolRun run;  ///< Null if the host has given none.
  void* pool;
};

struct HostPool strop_host_pool(void);
int strop_run_on_host(struct HostPool pool, int shares, StropTask task, void* closure,
                      int64_t count);
