// Character constants and string literals: where one ends, and what it holds.
#pragma once

#include "common/base/buffer.h"
#include "common/c/dialect.h"

typedef enum {
  ENCODING_PLAIN,
  ENCODING_UTF8,  // u8
  ENCODING_UTF16, // u
  ENCODING_UTF32, // U
  ENCODING_WIDE,  // L
} Encoding;

static inline unsigned encoding_unit_size(Encoding encoding) {
  return encoding <= ENCODING_UTF8 ? 1 : encoding == ENCODING_UTF16 ? 2 : 4;
}

// Whether `name`, which `quote` directly follows, is the prefix of a literal. One that ends in R
// starts a raw string.
bool is_literal_prefix(Text name, char quote, Dialect dialect);

// From an opening quote, finds the closing one. Failing that, it stops at the newline or at `end`.
const char *find_closing_quote(const char *quote, const char *end);

// From the opening quote of a raw string, returns the place after its closing one, or null.
const char *find_raw_string_end(const char *quote, const char *end);

// `spelling`, here and below, is the whole token, with its prefix and quotes.
Encoding literal_encoding(Text spelling);

// The worst thing found in a literal, in GCC's words. Starts as `{0}`.
typedef struct {
  // A violation is a warning that the standard requires.
  enum {
    LITERAL_FINE,
    LITERAL_PEDANTIC,
    LITERAL_WARNING,
    LITERAL_VIOLATION,
    LITERAL_ERROR
  } severity;
  const char *message;
  const char *option; // The warning's name, such as "multichar"; most have none.
} LiteralProblem;

// Appends a string's code units, little-endian and with no terminator. `encoding` is that of the
// whole run of adjacent literals, which may differ from this one's prefix.
void decode_string(Text spelling, Encoding encoding, Buffer *units, LiteralProblem *problem);

// The value of a character constant. Its type is int if it is plain, else that of a code unit.
int64_t decode_character(Text spelling, bool char_is_unsigned, LiteralProblem *problem);
