// Typed arrays that grow. Growing moves the items, so keep indexes rather than pointers.
//
// A vector starts as `{0}`. It either owns a block, or lives in an arena and is grown only through
// the `_in` forms. The macros evaluate their `vector` argument several times.
#pragma once

#include "common/base/arena.h"
#include "common/base/pages.h"

#define Vector(Type)          \
  struct {                    \
    Type *items;              \
    uint32_t count, capacity; \
  }

typedef Vector(uint32_t) IndexVector;
typedef Vector(const char *) StringVector;

// Returns the items' new place. A null `arena` means that the vector owns its block.
void *vector_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t wanted,
                  size_t item_size);

#define vector_reserve_in(arena, vector, wanted)                                              \
  (UNLIKELY((wanted) > (vector)->capacity)                                                    \
       ? (void)((vector)->items =                                                             \
                    vector_grow(arena, (vector)->items, (vector)->count, &(vector)->capacity, \
                                wanted, sizeof *(vector)->items))                             \
       : (void)0)

// The item is computed first, so it may read from, or push to, the same vector.
#define vector_push_in(arena, vector, ...)                         \
  do {                                                             \
    __typeof__(*(vector)->items) pushed_ = (__VA_ARGS__);          \
    vector_reserve_in(arena, vector, (size_t)(vector)->count + 1); \
    (vector)->items[(vector)->count++] = pushed_;                  \
  } while (0)

// Sets the count. New items are zeroed.
#define vector_resize_in(arena, vector, new_count)                    \
  do {                                                                \
    size_t resized_ = (new_count);                                    \
    vector_reserve_in(arena, vector, resized_);                       \
    if (resized_ > (vector)->count)                                   \
      memset((vector)->items + (vector)->count, 0,                    \
             (resized_ - (vector)->count) * sizeof *(vector)->items); \
    (vector)->count = resized_;                                       \
  } while (0)

#define vector_reserve(vector, wanted) vector_reserve_in(NULL, vector, wanted)
#define vector_push(vector, ...) vector_push_in(NULL, vector, __VA_ARGS__)
// A new last item for the caller to fill. For a record built from small fields this beats a push,
// whose copy must wait for each of them to be stored.
#define vector_extend(vector) \
  (vector_reserve(vector, (size_t)(vector)->count + 1), &(vector)->items[(vector)->count++])

#define vector_resize(vector, new_count) vector_resize_in(NULL, vector, new_count)
#define vector_last(vector) ((vector)->items[(vector)->count - 1])
#define vector_pop(vector) ((vector)->items[--(vector)->count])

#define vector_free(vector)                                                    \
  do {                                                                         \
    block_free((vector)->items, (vector)->capacity * sizeof *(vector)->items); \
    memset(vector, 0, sizeof *(vector));                                       \
  } while (0)

// Points `item` at each item in turn. The vector must not grow meanwhile.
#define vector_each(item, vector)                            \
  for (__typeof__(&*(vector)->items) item = (vector)->items; \
       item && item < (vector)->items + (vector)->count; item++)
