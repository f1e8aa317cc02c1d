// The one slow path behind every kind of vector.
#include "common/base/vector.h"

#include "common/base/message.h"

void *vector_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t wanted,
                  size_t item_size) {
  if (wanted > INT32_MAX)
    fatal("input too large: a table would need more than %d entries", INT32_MAX);
  size_t old_capacity = *capacity;
  if (arena) {
    *capacity = MAX(wanted, MAX(2 * old_capacity, (size_t)4));
    void *grown = arena_allocate(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
  }
  size_t size = block_size_for(wanted * item_size);
  *capacity = size / item_size;
  return block_grow(items, count * item_size, old_capacity * item_size, size);
}
