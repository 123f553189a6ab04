// Scratch memory for packed panels and temporaries.
//
// Blocks wait on shelves, and a thread keeps to the shelf that it claimed, so it gets back memory
// that is still in its cache. Requests nest, so the block in a shelf's nth slot grows to fit the
// largest request at depth n and then stays. Unlike thread-local storage this needs no hook when a
// thread ends, and a library that is unloaded can free every block.

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "internal.h"

enum {
  kAlignment = 64,
  kShelfBits = 8,
  kShelves = 1 << kShelfBits,
  kSlotsPerShelf = 15,  // With its owner, a shelf fills a pair of lines.
  kProbes = 16,
};

/// Holds a block, null before its first use, or `&lent` while a thread has the block.
typedef _Atomic(struct Block*) Slot;

/// The header before the memory that a kernel sees.
struct Block {
  alignas(kAlignment) int64_t capacity;
  Slot* home;  ///< Null if every slot was taken. Such a block is freed on release.
};

struct Shelf {
  alignas(kLinePair) _Atomic uintptr_t owner;
  Slot slots[kSlotsPerShelf];
};

static struct Shelf shelves[kShelves];
static struct Block lent;

static bool owns(struct Shelf* shelf, uintptr_t thread) {
  uintptr_t owner = atomic_load_explicit(&shelf->owner, memory_order_relaxed);
  return owner == thread ||
         (owner == 0 && atomic_compare_exchange_strong(&shelf->owner, &owner, thread));
}

/// Takes the slot's contents, or returns `&lent` if another request has them.
static struct Block* borrow(Slot* slot) {
  if (atomic_load_explicit(slot, memory_order_relaxed) == &lent) return &lent;
  return atomic_exchange_explicit(slot, &lent, memory_order_acquire);
}

/// Borrows the first free slot near this thread's shelf, and puts what it held in `*block`.
static Slot* borrow_nearby(bool own_shelves_only, struct Block** block) {
  const uintptr_t thread = (uintptr_t)pthread_self();
  const uint64_t first = (thread * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - kShelfBits);
  for (int probe = 0; probe < kProbes; ++probe) {
    struct Shelf* shelf = &shelves[(first + probe) % kShelves];
    if (own_shelves_only && !owns(shelf, thread)) continue;
    for (Slot* slot = shelf->slots; slot < shelf->slots + kSlotsPerShelf; ++slot) {
      *block = borrow(slot);
      if (*block != &lent) return slot;
    }
  }
  *block = NULL;
  return NULL;
}

static struct Block* allocate_block(int64_t bytes, Slot* home) {
  const int64_t capacity = (bytes + kAlignment - 1) / kAlignment * kAlignment;
  struct Block* block = aligned_alloc(kAlignment, sizeof *block + (size_t)capacity);
  if (block) *block = (struct Block){.capacity = capacity, .home = home};
  return block;
}

void* strop_acquire(int64_t bytes) {
  if (bytes < 0 || bytes > INT64_MAX / 2) return NULL;
  struct Block* block = NULL;
  Slot* slot = borrow_nearby(true, &block);
  if (!slot) slot = borrow_nearby(false, &block);
  if (block && block->capacity >= bytes) return block + 1;

  free(block);
  block = allocate_block(bytes, slot);
  if (block) return block + 1;
  if (slot) atomic_store(slot, NULL);
  return NULL;
}

void strop_release(void* memory) {
  if (!memory) return;
  struct Block* block = (struct Block*)memory - 1;
  if (block->home) {
    atomic_store_explicit(block->home, block, memory_order_release);
  } else {
    free(block);
  }
}

__attribute__((destructor)) static void free_idle_blocks(void) {
  for (struct Shelf* shelf = shelves; shelf < shelves + kShelves; ++shelf) {
    for (Slot* slot = shelf->slots; slot < shelf->slots + kSlotsPerShelf; ++slot) {
      struct Block* block = atomic_load(slot);
      if (block && block != &lent && atomic_compare_exchange_strong(slot, &block, NULL)) {
        free(block);
      }
    }
  }
}
