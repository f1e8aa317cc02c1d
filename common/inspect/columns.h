// Putting text and numbers in columns, much faster than printf.
#pragma once

#include "common/base/buffer.h"

#include <emmintrin.h>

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

// Adds spaces until what was appended since the length was `start` fills `width` columns.
static inline void pad_from(Buffer *out, size_t start, size_t width) {
  if (out->length - start < width)
    put_repeated(out, ' ', width - (out->length - start));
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

typedef struct {
  char bytes[LONGEST_NUMBER];
} Digits;

// `radix` is 8, 10 or 16. The text lives in `digits`, with room for a prefix of two before it.
static inline Text number_text(Digits *digits, uint64_t value, unsigned radix) {
  char *end = digits->bytes + sizeof digits->bytes, *start = end;
  do {
    *--start = "0123456789abcdef"[radix == 10 ? value % 10 : value & (radix - 1)];
    value = radix == 10 ? value / 10 : value >> floor_log2(radix);
  } while (value);
  return text_between(start, end);
}

static inline void put_number(Buffer *out, uint64_t value, unsigned radix, size_t width,
                              char filler) {
  Digits digits;
  put_right_aligned(out, number_text(&digits, value, radix), width, filler);
}
