// A merge sort of 64-bit keys, whose spare room is scratch memory.
#include "cc1/ir/sort.h"

#include "cc1/ir/scratch.h"

enum { FEW_KEYS = 12 }; // Insertion sorts these faster.

static void merge_sort(uint64_t *keys, uint64_t *spare, size_t count) {
  if (count <= FEW_KEYS) {
    for (size_t i = 1; i < count; i++)
      for (size_t j = i; j && keys[j - 1] > keys[j]; j--)
        SWAP(keys[j - 1], keys[j]);
    return;
  }
  size_t half = count / 2;
  merge_sort(keys, spare, half);
  merge_sort(keys + half, spare, count - half);
  if (keys[half - 1] <= keys[half])
    return;
  memcpy(spare, keys, half * sizeof *keys);
  for (size_t left = 0, right = half, out = 0; left < half;)
    keys[out++] = right < count && keys[right] < spare[left] ? keys[right++] : spare[left++];
}

void sort_keys(uint64_t *keys, size_t count) {
  uint64_t small[64];
  merge_sort(keys, count / 2 <= COUNT_OF(small) ? small : SCRATCH(uint64_t, count / 2), count);
}
