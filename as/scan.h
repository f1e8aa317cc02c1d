// The cursor, and the smallest pieces of a statement: spaces, names, punctuation and strings.
//
// Statements are read straight from the source text, with no token stream. Each function here that
// takes something also skips the spaces before it.
#pragma once

#include "common/base/buffer.h"
#include "common/base/bytes.h"

extern const char *cursor;
extern const char *statement_start;

// Whether the statement's bytes depend on its text alone, so that line_cache.h may replay them.
// It is set by the statements that only write bytes, and cleared by any symbol or message.
extern bool statement_is_repeatable;

enum {
  CHARACTER_NAME = 1,
  CHARACTER_SPACE = 2,
  CHARACTER_END = 4,
  CHARACTER_DIGIT = 8,
  CHARACTER_SEPARATOR = 16
};

extern const uint8_t character_kinds[256];

static inline bool is_name_character(char character) {
  return character_kinds[(uint8_t)character] & CHARACTER_NAME;
}

static inline bool is_name_start(char character) {
  return character_kinds[(uint8_t)character] == CHARACTER_NAME;
}

static inline bool is_space(char character) {
  return character_kinds[(uint8_t)character] & CHARACTER_SPACE;
}

static inline bool is_statement_end(char character) {
  return character_kinds[(uint8_t)character] & CHARACTER_END;
}

static inline bool ends_expression(char character) {
  return character_kinds[(uint8_t)character] & (CHARACTER_END | CHARACTER_SEPARATOR);
}

static inline char lower_case(char character) {
  return (uint8_t)(character - 'A') < 26 ? character + ('a' - 'A') : character;
}

static inline const char *after_spaces(const char *from) {
  while (is_space(*from))
    from++;
  return from;
}

// The same where there may be many, as before the comments that clang sets in a column.
const char *after_many_spaces(const char *from);

// Sixteen at a time, since the length of a name is too varied for a loop's end to be predicted.
// Every text that is scanned has padding after it.
static inline const char *after_name(const char *from) {
  for (;; from += sizeof(__m128i)) {
    __m128i bytes = load_16_bytes(from);
    __m128i letters = bytes_between(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
    __m128i marks = _mm_or_si128(bytes_equal(bytes, '.'), bytes_equal(bytes, '_'));
    __m128i others = _mm_or_si128(bytes_between(bytes, '0', '9'), bytes_equal(bytes, '$'));
    // A byte of 0x80 or more has its top bit set as it is.
    unsigned ends =
        _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(bytes, letters), _mm_or_si128(marks, others))) ^
        0xffff;
    if (LIKELY(ends))
      return from + __builtin_ctz(ends);
  }
}

// The end of a decimal number of up to nine digits, or null if there is none at `start`.
static inline const char *after_small_number(const char *start, uint32_t *number) {
  enum { ALWAYS_FITS = 9 };
  const char *end = start;
  uint32_t value = 0;
  for (; is_digit(*end); end++)
    value = value * 10 + (*end - '0');
  *number = value;
  return end == start + 1 || (*start != '0' && end > start && end <= start + ALWAYS_FITS) ? end
                                                                                          : NULL;
}

static inline char peek(void) {
  cursor = after_spaces(cursor);
  return *cursor;
}

static inline bool accept(char character) {
  bool is_there = peek() == character;
  cursor += is_there;
  return is_there;
}

static inline bool at_statement_end(void) {
  return is_statement_end(peek());
}

// A run of name characters, which may be empty.
static inline Text scan_word(void) {
  const char *start = after_spaces(cursor);
  cursor = after_name(start);
  return text_between(start, cursor);
}

void expect(char character);

// Takes the next word if it is `word`, in either case.
bool accept_word(const char *word);
bool is_word(Text text, const char *word);

// A lower-case copy of a word in `storage`, or the word itself if it does not fit.
enum { LONGEST_KEYWORD = 32 };
Text lower_case_word(Text word, char storage[LONGEST_KEYWORD]);

// A symbol's name, which may be in quotes.
Text parse_name(void);

// Appends the bytes of a string in quotes.
void parse_string(Buffer *to);

// A string that lives until exit.
const char *parse_c_string(void);

// The character at the cursor, which may be an escape sequence.
char parse_character(void);

// Steps over the string or character constant that starts at `from`.
const char *skip_quoted(const char *from);

const char *find_statement_end(const char *from);

// The rest of the statement, without the spaces around it.
Text take_rest_of_statement(void);

// The text, or a copy of it if it would not outlive the source that it is in.
Text lasting_text(Text text);

// A copy that lives until exit, with the padding that scanning needs.
Text scannable_copy(Text text);
