// Sets of points, as bits and as sorted ranges.
#include "cc1/x86/allocate/allocator.h"

static uint64_t from_bit(Point point) {
  return UINT64_MAX << point % 64;
}

static uint64_t through_bit(Point point) {
  return UINT64_MAX >> (63 - point % 64);
}

void mark_points(uint64_t *set, Range range, bool value) {
  uint32_t last = (range.to - 1) / 64;
  uint64_t mask = from_bit(range.from);
  for (uint32_t word = range.from / 64; word <= last; word++, mask = UINT64_MAX) {
    if (word == last)
      mask &= through_bit(range.to - 1);
    set[word] = value ? set[word] | mask : set[word] & ~mask;
  }
}

Point first_point(const uint64_t *set, Range range) {
  uint32_t word = range.from / 64, last = (range.to - 1) / 64;
  uint64_t bits = set[word] & from_bit(range.from);
  while (!bits && word < last)
    bits = set[++word];
  Point point = bits ? 64 * word + __builtin_ctzll(bits) : NO_POINT;
  return point < range.to ? point : NO_POINT;
}

Point last_point(const uint64_t *set, Range range) {
  uint32_t word = (range.to - 1) / 64, first = range.from / 64;
  uint64_t bits = set[word] & through_bit(range.to - 1);
  while (!bits && word > first)
    bits = set[--word];
  Point point = bits ? 64 * word + floor_log2(bits) : NO_POINT;
  return point >= range.from ? point : NO_POINT;
}

void add_range(RangeVector *ranges, Range range) {
  if (range.from >= range.to)
    return;
  if (ranges->count && vector_last(ranges).to >= range.from)
    vector_last(ranges).to = MAX(vector_last(ranges).to, range.to);
  else
    scratch_push(ranges, range);
}

uint32_t find_range(const RangeVector *ranges, Point point) {
  uint32_t low = 0, high = ranges->count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (ranges->items[middle].to > point)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}
