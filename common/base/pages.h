// Memory from the kernel, on huge pages, and blocks that can grow.
//
// A fault on a small page costs about a twentieth of a fault on a huge one, which maps 512 times
// as much. So every thread and arena carves its memory from the same few huge pages.
#pragma once

#include "common/base/core.h"

// Zeroed memory, aligned to 64 bytes, that is never given back.
void *pages_allocate(size_t size);

// A huge page takes milliseconds if the kernel must compact memory to find one, or if a virtual
// machine has given its free ones back to the host. A short job should not risk that: after this
// call, allocations come from small pages until one no longer fits in `size` bytes.
void pages_start_small(size_t size);

// After this call, a program that meets such slow pages goes on with small ones, as would any that
// it starts.
void pages_watch_cost(void);

// Has the kernel supply the next `size` bytes that the main thread will take, so that it need not
// wait for them.
void pages_prepare(size_t size, const _Atomic bool *is_too_late);

// The size of the smallest block that holds `size` bytes.
size_t block_size_for(size_t size);

// Moves the first `used` bytes of a block, which may be null, to a larger one. The rest is not
// zeroed. Both sizes round, through block_size_for, to the blocks' true sizes.
void *block_grow(void *block, size_t used, size_t old_size, size_t new_size);
void block_free(void *block, size_t size);

// Zeroed memory that never moves as it grows. A program may have one such area.
void *map_with_room_to_grow(size_t size);
void grow_in_place(void *area, size_t old_size, size_t new_size);
