// The classes of source characters, and the scanning of names, UTF-8 and universal character names.
//
// Scanners here rely on the padding that follows every input: they look ahead with no bounds check.
#pragma once

#include "common/base/bytes.h"

enum {
  CHARACTER_LETTER = 1, // Also `_` and `$`.
  CHARACTER_DIGIT = 2,
  CHARACTER_HEX_DIGIT = 4,
  CHARACTER_BLANK = 8,     // White space other than a line's end.
  CHARACTER_EXTENDED = 16, // Not ASCII.
};

extern const uint8_t character_classes[256];

static inline bool character_is(char character, unsigned classes) {
  return character_classes[(uint8_t)character] & classes;
}

static inline bool is_hex_digit(char character) {
  return character_is(character, CHARACTER_HEX_DIGIT);
}

static inline bool is_blank(char character) {
  return character_is(character, CHARACTER_BLANK);
}

// These two cover ASCII only; see scan_extended_name_character for the rest.
static inline bool is_name_start(char character) {
  return character_is(character, CHARACTER_LETTER);
}

static inline bool is_name_character(char character) {
  return character_is(character, CHARACTER_LETTER | CHARACTER_DIGIT);
}

// `character` is a decimal or hexadecimal digit.
static inline unsigned digit_value(char character) {
  return (character & 15) + (character > '9' ? 9 : 0);
}

static inline __m128i are_name_characters(__m128i bytes) {
  __m128i letters = bytes_between(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
  __m128i signs = _mm_or_si128(bytes_equal(bytes, '_'), bytes_equal(bytes, '$'));
  return _mm_or_si128(_mm_or_si128(letters, signs), bytes_between(bytes, '0', '9'));
}

// The end of a run of ASCII letters, digits, `_` and `$`.
static inline const char *skip_name_characters(const char *cursor) {
  for (;; cursor += 16) {
    unsigned outside = _mm_movemask_epi8(are_name_characters(load_16_bytes(cursor))) ^ 0xffff;
    if (LIKELY(outside))
      return cursor + __builtin_ctz(outside);
  }
}

// The next three return the bytes that the character takes, or 0 if there is no valid one.
unsigned decode_utf8(const char *cursor, uint32_t *code_point);
unsigned decode_universal_name(const char *cursor, uint32_t *code_point); // \uXXXX or \UXXXXXXXX

// Either of those, if C11 (annex D) allows the character in a name.
unsigned scan_extended_name_character(const char *cursor, uint32_t *code_point);

// Writes at most 6 bytes, and returns their end.
char *write_utf8(char *to, uint32_t code_point);

// How many columns of a terminal the character fills: 0, 1 or 2.
unsigned display_width(uint32_t code_point);
