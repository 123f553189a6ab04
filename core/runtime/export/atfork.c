// An exported library is linked against the shared C library alone, which lacks pthread_atfork:
// glibc keeps that in a static stub, because it must know which library owns the handlers. This is
// the same stub, over the two functions of glibc's ABI that it rests on.

#include <pthread.h>

int register_fork_handlers(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                           void* owner) __asm__("__register_atfork");
void finalize_owner(void* owner) __asm__("__cxa_finalize");

static char this_library;

int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void)) {
  return register_fork_handlers(prepare, parent, child, &this_library);
}

/// A fork after the library is unloaded must not call into it.
__attribute__((destructor)) static void drop_fork_handlers(void) { finalize_owner(&this_library); }
