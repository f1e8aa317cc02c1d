// Tests of characters, most of them on 16 at once. Each gives a byte of ones where it holds.
#pragma once

#include "common/base/core.h"

#include <emmintrin.h>

static inline bool is_digit(char character) {
  return (uint8_t)(character - '0') < 10;
}

static inline __m128i load_16_bytes(const char *from) {
  return _mm_loadu_si128((const __m128i *)from);
}

static inline __m128i bytes_equal(__m128i bytes, char wanted) {
  return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted));
}

// Shifts the range to the bottom of the signed bytes, where one comparison tests both its ends.
static inline __m128i bytes_between(__m128i bytes, char low, char high) {
  __m128i shifted = _mm_add_epi8(bytes, _mm_set1_epi8((char)(0x80 - low)));
  return _mm_cmplt_epi8(shifted, _mm_set1_epi8((char)(0x80 + high - low + 1)));
}

// Two characters whose codes differ in one bit take one comparison.
static inline __m128i bytes_either(__m128i bytes, char one, char other) {
  return bytes_equal(_mm_or_si128(bytes, _mm_set1_epi8((char)(one ^ other))), (char)(one | other));
}

// A bit for each byte, the lowest for the first.
static inline uint64_t byte_mask(__m128i matches) {
  return (unsigned)_mm_movemask_epi8(matches);
}

// The next two are for padded text: they may read, and write, up to 16 bytes past its end.

// The first `wanted` from `cursor` on, or else `end`.
static inline const char *find_character(const char *cursor, const char *end, char wanted) {
  for (; cursor < end; cursor += 16) {
    uint64_t found = byte_mask(bytes_equal(load_16_bytes(cursor), wanted));
    if (found)
      return MIN(cursor + __builtin_ctzll(found), end);
  }
  return end;
}

// Returns the end of the copy.
static inline char *copy_loosely(char *to, const char *from, size_t count) {
  size_t offset = 0;
  do
    memcpy(to + offset, from + offset, 16);
  while ((offset += 16) < count);
  return to + count;
}
