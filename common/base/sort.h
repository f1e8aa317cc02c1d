// Sorting by a 64-bit key, in linear time.
#pragma once

#include "common/base/vector.h"

typedef struct {
  uint64_t key;
  uint64_t value; // Whatever the caller needs to find the item again.
} SortEntry;

// Equal keys keep their order. `spare` is room for `count` more entries.
void sort_by_key(SortEntry *entries, SortEntry *spare, uint32_t count);

typedef Vector(SortEntry) SortVector;

// The same, with the vector's own spare room. Its items may move.
void sort_vector(SortVector *entries);

// How many of the sorted entries have a key of at most `key`.
uint32_t count_keys_up_to(const SortEntry *entries, uint32_t count, uint64_t key);
