// Sorting by a 64-bit key or by a text, in linear time.
#pragma once

#include "common/base/text.h"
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

// Sorts as strcmp would the texts of which the entries' values are indexes. It uses their keys.
void sort_by_text(SortEntry *entries, SortEntry *spare, uint32_t count, const Text *texts,
                  bool is_reversed);

// The first entry after `start` with another key, or `count`.
static inline uint32_t end_of_tie(const SortEntry *entries, uint32_t start, uint32_t count) {
  uint32_t end = start + 1;
  while (end < count && entries[end].key == entries[start].key)
    end++;
  return end;
}

// How many of the sorted entries have a key of at most `key`.
uint32_t count_keys_up_to(const SortEntry *entries, uint32_t count, uint64_t key);
