// Looking at 64 characters at once. A test of them gives a mask, whose lowest bit is the first's.
//
// A loop over characters guesses wrong where it ends, which costs more than testing all 64.
#pragma once

#include "common/c/characters.h"

enum { BLOCK_SIZE = 64 };

typedef __m128i ByteTest(__m128i bytes);

static inline __attribute__((always_inline)) uint64_t test_block(const char *block,
                                                                 ByteTest *test) {
  return byte_mask(test(load_16_bytes(block))) | byte_mask(test(load_16_bytes(block + 16))) << 16 |
         byte_mask(test(load_16_bytes(block + 32))) << 32 |
         byte_mask(test(load_16_bytes(block + 48))) << 48;
}

// The bits below the lowest that is set; all of them if none is.
static inline uint64_t bits_before_first(uint64_t mask) {
  return (mask - 1) & ~mask;
}

// Not every x86-64 has an instruction for this, and the builtin would be a call.
static inline unsigned count_bits(uint64_t mask) {
  const uint64_t ones = 0x0101010101010101;
  mask -= mask >> 1 & 0x55 * ones;
  mask = (mask & 0x33 * ones) + (mask >> 2 & 0x33 * ones);
  return ((mask + (mask >> 4)) & 0x0f * ones) * ones >> 56;
}

// Spaces and tabs, among the next 16 characters at most.
static inline unsigned count_blanks(const char *cursor) {
  __m128i bytes = load_16_bytes(cursor);
  return __builtin_ctz(~byte_mask(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t'))));
}

static inline __m128i are_slashes(__m128i bytes) {
  return bytes_equal(bytes, '/');
}

static inline __m128i are_newlines(__m128i bytes) {
  return bytes_equal(bytes, '\n');
}
