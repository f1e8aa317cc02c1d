// Putting text and numbers in columns, much faster than printf.
#pragma once

#include "common/base/buffer.h"
#include "common/base/bytes.h"

// Sixteen hexadecimal digits, all made at once.
static inline char *write_address(char *to, uint64_t value) {
  __m128i bytes = _mm_cvtsi64_si128((int64_t)__builtin_bswap64(value));
  __m128i digits =
      _mm_and_si128(_mm_unpacklo_epi8(_mm_srli_epi64(bytes, 4), bytes), _mm_set1_epi8(15));
  __m128i to_letters =
      _mm_and_si128(_mm_cmpgt_epi8(digits, _mm_set1_epi8(9)), _mm_set1_epi8('a' - '0' - 10));
  _mm_storeu_si128((__m128i *)to,
                   _mm_add_epi8(_mm_add_epi8(digits, _mm_set1_epi8('0')), to_letters));
  return to + 16;
}

static inline void put_address(Buffer *out, uint64_t value) {
  write_address(buffer_extend(out, 16), value);
}

// musl's memset takes longer to start than this takes for a column.
static inline void put_spaces(Buffer *out, size_t count) {
  char *to = buffer_reserve(out, count + sizeof(__m128i));
  out->length += count;
  for (size_t done = 0; done < count; done += sizeof(__m128i))
    _mm_storeu_si128((__m128i *)(to + done), _mm_set1_epi8(' '));
}

// Adds spaces until what was appended since the length was `start` fills `width` columns.
static inline void pad_from(Buffer *out, size_t start, size_t width) {
  if (out->length - start < width)
    put_spaces(out, width - (out->length - start));
}

static inline void put_left_aligned(Buffer *out, const char *string, size_t width) {
  size_t start = out->length;
  put_string(out, string);
  pad_from(out, start, width);
}

static inline void put_right_aligned(Buffer *out, Text text, size_t width, char filler) {
  if (text.length < width)
    put_repeated(out, filler, width - text.length);
  put_text(out, text);
}

// `radix` is 8, 10 or 16.
static inline unsigned count_digits(uint64_t value, unsigned radix) {
  if (radix != 10)
    return floor_log2(value | 1) / floor_log2(radix) + 1;
  unsigned count = 1;
  while (value /= 10)
    count++;
  return count;
}

// At least `width` columns, which is at most LONGEST_NUMBER. No call of memset or memcpy is made:
// for so few bytes that would cost more than the digits.
static inline void put_number(Buffer *out, uint64_t value, unsigned radix, size_t width,
                              char filler) {
  char *start = memset(buffer_reserve(out, LONGEST_NUMBER), filler, LONGEST_NUMBER);
  unsigned digits = count_digits(value, radix);
  char *to = start + MAX(width, digits);
  buffer_commit(out, to);
  do {
    *--to = "0123456789abcdef"[radix == 10 ? value % 10 : value & (radix - 1)];
    value = radix == 10 ? value / 10 : value >> floor_log2(radix);
  } while (value);
}
