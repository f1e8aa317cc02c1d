// A radix sort that starts from the highest bit in which the keys differ.
#include "common/base/sort.h"

enum { FEW_ENTRIES = 32 };

static void insertion_sort(SortEntry *entries, uint32_t count) {
  for (uint32_t i = 1; i < count; i++) {
    SortEntry entry = entries[i];
    uint32_t place = i;
    for (; place && entries[place - 1].key > entry.key; place--)
      entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

void sort_by_key(SortEntry *entries, SortEntry *spare, uint32_t count) {
  if (count <= FEW_ENTRIES) {
    insertion_sort(entries, count);
    return;
  }
  uint64_t differing = 0;
  bool is_sorted = true;
  for (uint32_t i = 1; i < count; i++) {
    differing |= entries[i].key ^ entries[0].key;
    is_sorted &= entries[i - 1].key <= entries[i].key;
  }
  if (is_sorted)
    return;
  unsigned shift = MAX(floor_log2(differing), 7) - 7;
  uint32_t ends[256] = {0};
  for (uint32_t i = 0; i < count; i++)
    ends[(uint8_t)(entries[i].key >> shift)]++;
  for (uint32_t byte = 0, start = 0; start < count; byte++) {
    uint32_t size = ends[byte];
    ends[byte] = start;
    start += size;
  }
  for (uint32_t i = 0; i < count; i++)
    spare[ends[(uint8_t)(entries[i].key >> shift)]++] = entries[i];
  memcpy(entries, spare, count * sizeof *entries);
  for (uint32_t start = 0, end; start < count; start = end) {
    end = ends[(uint8_t)(entries[start].key >> shift)];
    if (end - start > 1)
      sort_by_key(entries + start, spare, end - start);
  }
}

void sort_vector(SortVector *entries) {
  if (entries->count < 2)
    return;
  vector_reserve(entries, 2 * (size_t)entries->count);
  sort_by_key(entries->items, entries->items + entries->count, entries->count);
}

uint32_t count_keys_up_to(const SortEntry *entries, uint32_t count, uint64_t key) {
  uint32_t low = 0, high = count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (entries[middle].key <= key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
