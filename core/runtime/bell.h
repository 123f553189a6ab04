// How one thread waits for another to change a word: it spins for a while, then sleeps.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/// Wakes one particular thread. It starts as zeros.
struct StropBell {
  _Atomic uint32_t asleep;
};

/// Waits for `*word` to differ from `value`. It also returns when the bell wakes it, even if the
/// word has changed back by then, so that the next wait starts by spinning again.
void strop_bell_wait(struct StropBell* bell, const _Atomic uint32_t* word, uint32_t value);

/// Call it after changing the word and then passing a sequentially consistent fence; one fence
/// serves many bells. It makes a system call only if the waiter sleeps.
void strop_bell_ring(struct StropBell* bell);
