// The order in which the hash tables of values are searched.
#pragma once

#include "common/base/core.h"

// The place to look at a `step` of a search in a table whose size is a power of two. Related keys
// have close `near` places, so that in a huge function the first looks are usually in the cache.
// Those places fill up in runs, which the later looks must stride over.
static inline uint32_t probe_place(uint32_t near, uint32_t hash, uint32_t step) {
  enum { NEAR_STEPS = 3 };
  return step < NEAR_STEPS ? near + step : hash + step * (hash >> 12 | 1);
}
