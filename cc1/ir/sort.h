// Sorting by 64-bit keys, which is how the passes put anything in order.
#pragma once

#include "common/base/core.h"

// Sorts keys in rising order. Callers pack what they sort by above what they sort.
void sort_keys(uint64_t *keys, size_t count);

// A key's upper half that rises with a weight, which is not negative.
static inline uint64_t weight_key(float weight) {
  return (uint64_t)load32(&weight) << 32;
}
