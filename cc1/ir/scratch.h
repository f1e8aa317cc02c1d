// Memory for the length of one pass.
#pragma once

#include "common/base/vector.h"

extern _Thread_local Arena scratch_arena;

#define SCRATCH(Type, count) ARENA_ARRAY(&scratch_arena, Type, count)
#define PER_VALUE(Type, function) SCRATCH(Type, (function)->instructions.count)
#define PER_BLOCK(Type, function) SCRATCH(Type, (function)->blocks.count)
#define scratch_push(vector, ...) vector_push_in(&scratch_arena, vector, __VA_ARGS__)
#define scratch_resize(vector, count) vector_resize_in(&scratch_arena, vector, count)

// Sorts keys in rising order. Callers pack what they sort by above what they sort.
void sort_keys(uint64_t *keys, size_t count);

// A key's upper half that rises with a weight, which is not negative.
static inline uint64_t weight_key(float weight) {
  return (uint64_t)load32(&weight) << 32;
}

// The place to look at a `step` of a search in a table whose size is a power of two. Related keys
// have close `near` places, so that in a huge function the first looks are usually in the cache.
// Those places fill up in runs, which the later looks must stride over.
static inline uint32_t probe_place(uint32_t near, uint32_t hash, uint32_t step) {
  enum { NEAR_STEPS = 3 };
  return step < NEAR_STEPS ? near + step : hash + step * (hash >> 12 | 1);
}
