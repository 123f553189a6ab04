#include "bell.h"

#include <linux/futex.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  // Waking a thread costs tens of microseconds, so calls that follow each other closely must find
  // it spinning. With the polls before the first reading of the clock, it stays under 200.
  kSpinNanoseconds = 190 * 1000,
  kPollsPerClockReading = 32,
};

static int64_t now_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * INT64_C(1000000000)) + now.tv_nsec;
}

static void relax_processor(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

static bool changes_soon(const _Atomic uint32_t* word, uint32_t value) {
  for (int poll = 0; poll < kPollsPerClockReading; ++poll) {
    if (atomic_load_explicit(word, memory_order_relaxed) != value) return true;
    relax_processor();
  }
  return false;
}

static bool changes_while_spinning(const _Atomic uint32_t* word, uint32_t value) {
  if (changes_soon(word, value)) return true;
  const int64_t deadline = now_nanoseconds() + kSpinNanoseconds;
  while (now_nanoseconds() < deadline) {
    if (changes_soon(word, value)) return true;
  }
  return false;
}

void strop_bell_wait(struct StropBell* bell, const _Atomic uint32_t* word, uint32_t value) {
  if (changes_while_spinning(word, value)) return;
  // Each side writes its own word and then reads the other's, so one of them sees the other.
  atomic_store(&bell->asleep, 1);
  while (atomic_load(&bell->asleep) && atomic_load(word) == value) {
    syscall(SYS_futex, &bell->asleep, FUTEX_WAIT_PRIVATE, 1, NULL, NULL, 0);
  }
  atomic_store_explicit(&bell->asleep, 0, memory_order_relaxed);
}

void strop_bell_ring(struct StropBell* bell) {
  if (atomic_load_explicit(&bell->asleep, memory_order_relaxed) &&
      atomic_exchange(&bell->asleep, 0)) {
    syscall(SYS_futex, &bell->asleep, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
  }
}
