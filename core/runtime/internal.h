// What the runtime's own files share.
#pragma once

#include <stdint.h>

#include "abi.h"

/// Data that different threads write stays this far apart: processors fetch lines in pairs.
enum { kLinePair = 128 };

// The members of StropRuntime.
int strop_parallel_for(StropTask task, void* closure, int64_t count);
void* strop_acquire(int64_t bytes);
void strop_release(void* memory);
