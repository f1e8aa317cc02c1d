// Unmaps the inputs on every core. At exit the kernel would do it on one, a page at a time, while
// whoever started the link waits.
#include "ld/link.h"

#include <sys/mman.h>

enum { PAGE_SIZE = 4 * KIB, SMALLEST_RELEASED = 128 * KIB, BYTES_PER_TURN = 8 * MIB };

static void release(void *stretches, size_t index) {
  Text stretch = ((Text *)stretches)[index];
  madvise((void *)stretch.bytes, stretch.length,
          MADV_DONTNEED); // Unlike munmap, it shares the lock.
}

void release_inputs(Link *link) {
  if (link->object_bytes < 32 * MIB || thread_count() < 2)
    return;
  Vector(Text) stretches = {0};
  vector_each (contents, &link->contents) {
    if (contents->length < SMALLEST_RELEASED || (uintptr_t)contents->bytes % PAGE_SIZE)
      continue;
    size_t length = contents->length & -(size_t)PAGE_SIZE;
    for (size_t start = 0; start < length; start += BYTES_PER_TURN)
      vector_push(&stretches, (Text){contents->bytes + start, MIN(length - start, BYTES_PER_TURN)});
  }
  parallel_for(stretches.count, true, release, stretches.items);
}
