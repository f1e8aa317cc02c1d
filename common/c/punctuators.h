// C's punctuators: their kinds, their spellings, and a scanner.
#pragma once

#include "common/base/core.h"

// X(NAME, spelling). A tool's own token kinds may go on from PUNCTUATOR_COUNT, or list these again.
#define PUNCTUATORS(X)         \
  X(LEFT_PAREN, "(")           \
  X(RIGHT_PAREN, ")")          \
  X(LEFT_BRACKET, "[")         \
  X(RIGHT_BRACKET, "]")        \
  X(LEFT_BRACE, "{")           \
  X(RIGHT_BRACE, "}")          \
  X(COMMA, ",")                \
  X(SEMICOLON, ";")            \
  X(QUESTION, "?")             \
  X(TILDE, "~")                \
  X(COLON, ":")                \
  X(SCOPE, "::")               \
  X(DOT, ".")                  \
  X(ELLIPSIS, "...")           \
  X(ARROW, "->")               \
  X(INCREMENT, "++")           \
  X(DECREMENT, "--")           \
  X(NOT, "!")                  \
  X(STAR, "*")                 \
  X(SLASH, "/")                \
  X(PERCENT, "%")              \
  X(PLUS, "+")                 \
  X(MINUS, "-")                \
  X(SHIFT_LEFT, "<<")          \
  X(SHIFT_RIGHT, ">>")         \
  X(AMPERSAND, "&")            \
  X(CARET, "^")                \
  X(BAR, "|")                  \
  X(LESS, "<")                 \
  X(GREATER, ">")              \
  X(LESS_EQUAL, "<=")          \
  X(GREATER_EQUAL, ">=")       \
  X(EQUAL, "==")               \
  X(NOT_EQUAL, "!=")           \
  X(AND, "&&")                 \
  X(OR, "||")                  \
  X(ASSIGN, "=")               \
  X(STAR_ASSIGN, "*=")         \
  X(SLASH_ASSIGN, "/=")        \
  X(PERCENT_ASSIGN, "%=")      \
  X(PLUS_ASSIGN, "+=")         \
  X(MINUS_ASSIGN, "-=")        \
  X(SHIFT_LEFT_ASSIGN, "<<=")  \
  X(SHIFT_RIGHT_ASSIGN, ">>=") \
  X(AMPERSAND_ASSIGN, "&=")    \
  X(CARET_ASSIGN, "^=")        \
  X(BAR_ASSIGN, "|=")          \
  X(HASH, "#")                 \
  X(PASTE, "##")

typedef enum {
  PUNCTUATOR_NONE,
#define X(name, spelling) PUNCTUATOR_##name,
  PUNCTUATORS(X)
#undef X
      PUNCTUATOR_COUNT
} Punctuator;

extern const char punctuator_spellings[PUNCTUATOR_COUNT][4];

// The punctuator that each character is when it stands alone.
extern const uint8_t single_punctuators[256];

// Which characters can be the second of a longer punctuator.
extern const bool continues_punctuator[256];

// The spellings that only some dialects have.
enum { SCAN_DIGRAPHS = 1, SCAN_SCOPE = 2 };

typedef struct {
  Punctuator kind; // A digraph has the kind of what it stands for.
  unsigned length;
} ScannedPunctuator;

ScannedPunctuator scan_long_punctuator(const char *cursor, unsigned spellings);

// The longest punctuator at `cursor`, or PUNCTUATOR_NONE with a length of 1. The caller has ruled
// out a comment, and a number that starts with a dot.
static inline ScannedPunctuator scan_punctuator(const char *cursor, unsigned spellings) {
  if (UNLIKELY(continues_punctuator[(uint8_t)cursor[1]]))
    return scan_long_punctuator(cursor, spellings);
  return (ScannedPunctuator){single_punctuators[(uint8_t)cursor[0]], 1};
}
